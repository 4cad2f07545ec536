"""The fast stack alone, fitted to the corpora's own labels. It needs no torch."""

import logging
from collections.abc import Sequence
from pathlib import Path

from models.bundle import Manifest
from models.corpora.row import Row
from models.fast.stack import head_files
from models.text.folder import Folder
from models.training.heads import FastHeads
from models.training.measures import measures, sources, streams
from models.training.stacking import fit_to_rows, out_of_fold, pick_threshold
from models.training.writing import write_bundle

log = logging.getLogger(__name__)


def train_fast(rows: Sequence[Row], out: Path, seed: int, jobs: int) -> Manifest:
    log.info("Learning the word list from %s rows", f"{len(rows):,}")
    base = FastHeads(Folder.learn([row.text for row in rows], [row.attack or 0 for row in rows]))
    log.info("Fitting the base models, fold by fold")
    inputs = out_of_fold(base, rows, seed, jobs)

    meta = fit_to_rows(inputs, rows)
    scores = meta.probabilities(inputs)
    threshold = pick_threshold(streams(rows, scores).values())

    log.info("Fitting the base models on every row")
    manifest = Manifest(
        recipe="fast",
        language="en",
        seed=seed,
        thresholds={"fast": threshold, "accurate": threshold},
        metas={"fast": meta},
        metrics=measures(rows, scores, threshold, "out of fold"),
        corpora=sources(rows),
    )
    return write_bundle(out, manifest, head_files(base.fit(rows).heads_))
