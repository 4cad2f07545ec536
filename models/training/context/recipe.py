"""The recipe of the shipped English bundle: teachers, students, fast heads, and the meta-models over them."""

import logging
from collections.abc import Collection, Mapping, Sequence
from hashlib import sha256
from pathlib import Path

import msgspec
import numpy as np

from models.bundle import Bundle, Manifest
from models.compiled import Array
from models.context.cascade import ESCALATED, FILES, Cascade
from models.corpora.catalogue import CORPORA
from models.corpora.row import Row
from models.corpora.written import WRITTEN
from models.errors import ModelError
from models.fast.heads import BULLYING, Heads
from models.fast.stack import head_files, load_heads, read_opinions
from models.meta import Opinions, logistic
from models.text.folder import Folder
from models.training.context.drawing import drawn, drilled, missed, revised
from models.training.context.lessons import lessons
from models.training.context.plan import Plan
from models.training.context.priors import lifts
from models.training.context.split import Split, split
from models.training.context.stack import fit_metas, opinions, pick_band
from models.training.context.stages import Stages
from models.training.context.targets import TRUSTED, YES_OR_NO, Targets, annotated, relabelled, taught
from models.training.heads import FastHeads, corrected
from models.training.measures import measures, sources, streams
from models.training.stacking import pick_threshold
from models.training.writing import write_bundle

log = logging.getLogger(__name__)

_GRADED_IN_POLISH = 0.7  # of the first round's rows; the rest keep the reader from forgetting


def train_cascade(
    rows: Sequence[Row],
    out: Path,
    work: Path,
    seed: int,
    leave_out: Collection[str],
    plan: Plan,
    start: Bundle | None = None,
) -> Manifest:
    """With `start`, the networks go on from that bundle's, and not from a pretrained model."""
    if start:
        _check_start(start.manifest, seed, leave_out)
    elif not plan.teachers:
        raise ModelError("This plan has no teacher, and only polishes a bundle; name one with --from.")
    parts = split(rows, leave_out, seed)
    # Checkpoints serve only the run that would have made the same ones.
    work /= sha256(msgspec.json.encode([parts, seed, plan, start and start.manifest.name])).hexdigest()[:12]
    work.mkdir(parents=True, exist_ok=True)
    log.info("Training on %s rows; checkpoints go to %s", f"{len(parts.taught):,}", work)
    if start and not plan.teachers:
        heads = load_heads(start)
        folder = heads.folder.having_read([row.text for row in parts.taught])
        stages = Stages(plan, folder, work, seed, start)
        guesses = logistic(read_opinions(heads, [row.text for row in parts.taught]).inputs["bullying"])
        if plan.drill_only:
            studied = [msgspec.structs.replace(row, grade=None) for row in parts.taught]
            _drill_networks(_lessons(studied, guesses, stages), missed(parts.taught, start), stages)
            files = _read_files(work)
        else:
            _polish_networks(studied := parts.taught, guesses, stages)
            files = _read_files(work) | stages.halfway()
        log.info("Correcting the fast heads")
        heads = corrected(Heads(folder, heads.weights), studied, np.array([row.corpus in WRITTEN for row in studied]))
    else:
        folder = Folder.learn([row.text for row in parts.taught], [row.attack or 0 for row in parts.taught])
        pool, targets = _train_networks(parts.taught, Stages(plan, folder, work, seed, start))
        files = _read_files(work)
        log.info("Distilling into the fast heads")
        heads = FastHeads(folder).fit(relabelled(pool, targets, parts.taught)).heads_
    log.info("Fitting the meta-models on %s kept rows", f"{len(parts.kept):,}")
    manifest = msgspec.structs.replace(_manifest(heads, files, parts, seed), start=start.manifest.name if start else "")
    return write_bundle(out, manifest, {**head_files(heads), **files})


def _read_files(work: Path) -> dict[str, bytes]:
    return {name: (work / name).read_bytes() for name in FILES}


def _check_start(start: Manifest, seed: int, leave_out: Collection[str]) -> None:
    """Kept and left-out rows are worth something only if the first bundle never saw them either."""
    if not start.band:
        raise ModelError(f"{start.name} has no networks to go on from; give a bundle of the default recipe.")
    if start.seed != seed:
        raise ModelError(f"{start.name} has learned the rows that seed {seed} keeps back; give --seed {start.seed}.")
    if learned := [corpus.name for corpus in start.corpora if corpus.name in leave_out]:
        raise ModelError(f"{start.name} has learned {learned[0]}, so it cannot be left out; train without --from.")


def _train_networks(rows: Sequence[Row], stages: Stages) -> tuple[list[Row], Targets]:
    """Return the lessons, and what the students are taught of them."""
    # N-grams, which cost nothing, pick the rows that are worth the networks' time.
    trusted = [Row(row.text, row.attack, row.weight) for row in rows if row.weight >= TRUSTED]
    guesses = logistic(FastHeads(stages.folder).fit(trusted).transform(rows)["bullying"])
    numbers = drawn(rows, guesses, stages.plan.draw, stages.seed)
    draw, opinion = [rows[number] for number in numbers], guesses[numbers]
    asked = [number for number, row in enumerate(draw) if not _is_tricky(row)]
    opinion[asked] = stages.second_opinion([draw[number] for number in asked])
    labelled = annotated(draw, opinion, lifts(rows)[numbers])
    stages.train_teachers(draw, labelled)
    stages.train_reader(draw, labelled)

    pool = _lessons(rows, guesses, stages)
    logits = stages.readers_logits(pool)
    again = revised(logistic(logits[:, BULLYING]), stages.plan.revision, stages.seed)
    revision = [pool[number] for number in again]
    logits[again] = _agreed(revision, logits[again], stages.teachers_logits(revision), stages.plan)
    targets = taught(pool, logits)
    stages.train_reader(revision, targets.pick(again))
    stages.train_gate(pool, targets)
    return pool, targets


def _polish_networks(rows: Sequence[Row], guesses: Array, stages: Stages) -> None:
    """The reader studies the graded rows, and is then the teacher.

    Both networks learn to keep its labels when a post is disguised or buried.
    """
    numbers = drawn(rows, guesses, stages.plan.draw, stages.seed, _GRADED_IN_POLISH)
    draw = lessons([rows[number] for number in numbers], 0, stages.seed)
    stages.train_reader(draw, taught(draw, stages.readers_logits(draw)))

    pool = _lessons(rows, guesses, stages)
    logits = stages.readers_logits(pool)
    targets = taught(pool, logits)
    drills = drilled(pool, logistic(logits[:, YES_OR_NO]), targets.chances[:, YES_OR_NO])
    again = np.append(revised(targets.chances[:, BULLYING], stages.plan.revision, stages.seed), drills)
    stages.train_reader([pool[number] for number in again], targets.pick(again))
    every = np.append(np.arange(len(pool)), drills)
    stages.train_gate([pool[number] for number in every], targets.pick(every))


def _drill_networks(pool: Sequence[Row], failed: Sequence[Row], stages: Stages) -> None:
    """Each network learns the `failed` rows, and to keep its own opinion of the pool."""
    texts = {row.text for row in failed}
    kept = [Row(row.text, spans=row.spans) for row in pool if row.text not in texts]
    logits = stages.gates_logits(every := [*kept, *failed])
    near = revised(logistic(logits[: len(kept), BULLYING]), stages.plan.revision, stages.seed)
    revision = [*(kept[number] for number in near), *failed]
    stages.train_reader(revision, taught(revision, stages.readers_logits(revision)))
    stages.train_gate(every, taught(every, logits))


def _lessons(rows: Sequence[Row], guesses: Array, stages: Stages) -> list[Row]:
    widened = drawn(rows, guesses, stages.plan.sources, stages.seed + 1)
    return lessons([rows[number] for number in widened], stages.plan.variations, stages.seed)


def _agreed(rows: Sequence[Row], read: Array, judged: Array, plan: Plan) -> Array:
    """The first teacher's logits, with a mean for the attack: that ranks better than any one of the models."""
    plain = np.array([not _is_tricky(row) for row in rows])
    says = [teacher.say * (plain | (teacher.name != plan.detoxify)) for teacher in plan.teachers]
    agreed = judged[0].copy()
    attacks = [read[:, BULLYING], *judged[:, :, BULLYING]]
    agreed[:, BULLYING] = np.average(attacks, axis=0, weights=[np.ones(len(rows)), *says])
    return agreed


def _is_tricky(row: Row) -> bool:
    """Such a row fools Detoxify, tuned or not, more often than it fools the reader."""
    return bool(row.corpus) and CORPORA[row.corpus].tricky


def _manifest(heads: Heads, files: Mapping[str, bytes], parts: Split, seed: int) -> Manifest:
    band = pick_band(heads, files, parts.kept)
    cascade = Cascade(heads.folder, files, band)

    def read(rows: Sequence[Row]) -> dict[str, Opinions]:
        texts = [row.text for row in rows]
        return {"accurate": opinions(heads, cascade, texts), "fast": read_opinions(heads, texts)}

    kept = read(parts.kept)
    metas = fit_metas(kept["fast"], parts.kept) | fit_metas(kept["accurate"], parts.kept)
    metrics = {
        f"share of {name} escalated, on kept rows": round(float(np.mean(escalated)), 4)
        for name, escalated in streams(parts.kept, kept["accurate"].routes[ESCALATED]).items()
    }
    # The kept posts can be calm by chance. The taught ones add to the sample, but may only raise the threshold.
    everyday = [row for row in parts.kept + parts.taught if CORPORA[row.corpus].everyday]
    thresholds = {}
    for mode, found in read(everyday).items():
        scores = kept[mode].probabilities(metas)
        samples = streams(parts.kept, scores), streams(everyday, found.probabilities(metas))
        thresholds[mode] = max(pick_threshold(sample.values()) for sample in samples)
        metrics |= measures(parts.kept, scores, thresholds[mode], f"in {mode} mode, on kept rows")
    return Manifest(
        recipe="default",
        language="en",
        seed=seed,
        thresholds=thresholds,
        band=band,
        metas=metas,
        metrics=metrics,
        corpora=sources(parts.taught + parts.kept),
    )
