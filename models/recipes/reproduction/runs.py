"""Fits and scores one model on one split, and keeps each result so that no fit is repeated."""

import time
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import msgspec
from joblib import Parallel, delayed
from sklearn.metrics import f1_score
from threadpoolctl import threadpool_limits

from models.recipes.catalogue import Recipe
from models.recipes.options import ATTACK, Options
from models.recipes.progress import log
from models.recipes.reproduction.protocols import Protocol
from models.recipes.reproduction.shipped import FastStack, emotion_rows


class Run(NamedTuple):
    system: str
    recipe: Recipe | None  # None is the shipped design
    protocol: Protocol
    twin_free: bool
    options: Options

    @property
    def key(self) -> str:
        """Everything that the result depends on."""
        used = (*self.recipe.options, "classifier") if self.recipe else ()
        settings = {name: getattr(self.options, name) for name in ("seed", *used)}
        what = [self.recipe and self.recipe.builder, self.protocol.title, self.twin_free, str(self.options.data)]
        return msgspec.json.encode([*what, settings]).decode()


class Result(msgspec.Struct, frozen=True):
    key: str
    accuracy: float
    f1: float  # of the bullying class if there are two, else the mean over classes
    training_seconds: float
    posts_per_second: float


def measure(run: Run) -> Result:
    """Times are one core's. They leave out what does not depend on the split, such as Word2Vec."""
    data, seed = run.options.data, run.options.seed
    assert data
    split = run.protocol.split(data, seed)
    train, test = split.without_twins() if run.twin_free else split
    with threadpool_limits(1):
        if run.recipe:
            model = run.recipe.build(run.options._replace(classes=len(set(train.labels))))
        else:
            model = FastStack(emotion_rows(data, run.protocol.language, test), seed)
        started = time.process_time()
        model.fit(*train)
        fitted = time.process_time()
        guesses = model.predict(test.texts)
        reading = time.process_time() - fitted
    f1 = f1_score(test.labels, guesses, labels=[ATTACK] if ATTACK in test.labels else None, average="macro")
    return Result(run.key, float((guesses == test.labels).mean()), float(f1), fitted - started, len(guesses) / reading)


def _saved(file: Path) -> Iterator[Result]:
    for line in file.read_bytes().splitlines() if file.exists() else ():
        try:
            yield msgspec.json.decode(line, type=Result)
        except msgspec.DecodeError:  # cut short by a crash, so that fit is run again
            continue


def results(runs: Sequence[Run], file: Path, jobs: int) -> dict[str, Result]:
    """Each run's result by its key, from `file` if it is there, else measured and added to it."""
    done = {result.key: result for result in _saved(file)}
    waiting = {run.key: run for run in sorted(runs, key=lambda run: run.options.seed) if run.key not in done}
    file.parent.mkdir(parents=True, exist_ok=True)
    measured = Parallel(jobs, return_as="generator_unordered", batch_size=1)(map(delayed(measure), waiting.values()))
    for number, result in enumerate(measured, 1):
        with file.open("ab") as saved:
            saved.write(b"\n" + msgspec.json.encode(result))
        done[result.key], run = result, waiting[result.key]
        what = f"{run.system} on {run.protocol.title}, seed {run.options.seed}{', twin-free' * run.twin_free}"
        log.info("%d of %d: %s: %.1f%%", number, len(waiting), what, 100 * result.accuracy)
    return done
