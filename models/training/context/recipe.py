"""The recipe of the shipped English bundle: teachers, students, fast heads, and the meta-models over them."""

import logging
from collections.abc import Collection, Mapping, Sequence
from hashlib import sha256
from pathlib import Path

import msgspec
import numpy as np

from models.bundle import Manifest
from models.context.cascade import ESCALATED, FILES, Cascade
from models.corpora.row import Row
from models.fast.heads import Heads
from models.fast.stack import head_files, read_inputs
from models.meta import logistic
from models.text.folder import Folder
from models.training.context.lessons import drawn, lessons
from models.training.context.plan import Plan
from models.training.context.split import Split, split
from models.training.context.stack import fit_metas, labels, opinions, pick_band
from models.training.context.stages import Stages
from models.training.context.targets import TRUSTED, Targets, annotated, relabelled, taught
from models.training.heads import FastHeads
from models.training.measures import measures, sources, streams
from models.training.stacking import fit_meta, pick_threshold
from models.training.writing import write_bundle

log = logging.getLogger(__name__)


def train_cascade(
    rows: Sequence[Row], out: Path, work: Path, seed: int, leave_out: Collection[str], plan: Plan
) -> Manifest:
    parts = split(rows, leave_out, seed)
    # Checkpoints serve only the run that would have made the same ones.
    work /= sha256(msgspec.json.encode([parts, seed, plan])).hexdigest()[:12]
    work.mkdir(parents=True, exist_ok=True)
    log.info("Widening %s rows into lessons; checkpoints go to %s", f"{len(parts.taught):,}", work)
    folder = Folder.learn([row.text for row in parts.taught], [row.attack or 0 for row in parts.taught])
    pool, targets = _train_networks(parts.taught, Stages(plan, folder, work, seed))
    log.info("Distilling into the fast heads")
    heads = FastHeads(folder.words).fit(relabelled(pool, targets, parts.taught)).heads_
    log.info("Fitting the meta-models on %s kept rows", f"{len(parts.kept):,}")
    files = {name: (work / name).read_bytes() for name in FILES}
    return write_bundle(out, _manifest(heads, files, parts, seed), {**head_files(heads), **files})


def _train_networks(rows: Sequence[Row], stages: Stages) -> tuple[list[Row], Targets]:
    """Return the lessons, and what the students are taught of them."""
    if stages.plan.teachers:
        pool = lessons(rows, stages.seed)
        targets = taught(pool, stages.teachers_logits(rows, pool))
        stages.train_reader(pool, targets)
    else:
        trusted = [Row(row.text, row.attack, row.weight) for row in rows if row.weight >= TRUSTED]
        judge = FastHeads(stages.folder.words).fit(trusted)  # Detoxify would take hours
        draws = [drawn(rows, count, seed) for seed, count in enumerate(stages.plan.draws, stages.seed)]
        for draw in draws:
            stages.train_reader(draw, annotated(draw, logistic(judge.transform(draw)["bullying"])))
        pool = lessons(draws[0], stages.seed)
        targets = taught(pool, stages.readers_logits(pool))
    stages.train_gate(pool, targets)
    return pool, targets


def _manifest(heads: Heads, files: Mapping[str, bytes], parts: Split, seed: int) -> Manifest:
    texts = [row.text for row in parts.kept]
    band = pick_band(heads, files, parts.kept)
    found, fast_inputs = opinions(heads, Cascade(heads.folder, files, band), texts), read_inputs(heads, texts)
    metas = {"fast": fit_meta(fast_inputs, *labels(parts.kept)), **fit_metas(found, parts.kept)}
    scores = {"accurate": found.probabilities(metas), "fast": metas["fast"].probabilities(fast_inputs)}
    thresholds = {mode: pick_threshold(streams(parts.kept, column).values()) for mode, column in scores.items()}
    metrics = {
        f"share of {name} escalated, on kept rows": round(float(np.mean(escalated)), 4)
        for name, escalated in streams(parts.kept, found.routes[ESCALATED]).items()
    }
    for mode, column in scores.items():
        metrics |= measures(parts.kept, column, thresholds[mode], f"in {mode} mode, on kept rows")
    return Manifest(
        recipe="default",
        language="en",
        seed=seed,
        thresholds=thresholds,
        band=band,
        metas=metas,
        metrics=metrics,
        corpora=sources(parts.taught),
    )
