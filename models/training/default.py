"""The recipe of the shipped English bundle."""

import logging
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from sklearn.metrics import roc_auc_score

from models.bundle import Manifest, Source
from models.compiled import Array
from models.corpora.catalogue import CORPORA
from models.corpora.row import Row
from models.fast.stack import head_files
from models.text.folder import Folder
from models.training.heads import FastHeads
from models.training.stacking import fit_meta, out_of_fold, pick_threshold
from models.training.writing import write_bundle

log = logging.getLogger(__name__)

_FEWEST_OF_A_CLASS = 200  # for a corpus's AUC to be worth reporting


def train_default(rows: Sequence[Row], out: Path, seed: int, jobs: int) -> Manifest:
    log.info("Learning the word list from %s rows", f"{len(rows):,}")
    base = FastHeads(Folder.learn([row.text for row in rows], [row.attack or 0 for row in rows]).words)
    log.info("Fitting the base models, fold by fold")
    inputs = out_of_fold(base, rows, seed, jobs)

    attacks = np.array([row.attack for row in rows], np.float64)  # NaN where unknown
    known = ~np.isnan(attacks)
    trusted = known & ~np.array([row.doubtful for row in rows])
    weights = np.array([row.weight for row in rows])
    meta = fit_meta({name: column[known] for name, column in inputs.items()}, attacks[known], weights[known])
    scores = meta.probabilities(inputs)
    corpora = np.array([row.corpus for row in rows])
    sizes = Counter(row.corpus for row in rows)
    streams = {name: scores[corpora == name] for name in sizes if CORPORA[name].everyday}
    threshold = pick_threshold(streams.values())

    metrics = {f"share of {name} flagged, out of fold": np.mean(s >= threshold) for name, s in streams.items()}
    for name in sizes:
        chosen = (corpora == name) & trusted
        metrics |= _ranking(name, attacks[chosen] > 0.5, scores[chosen])
    log.info("Fitting the base models on every row")
    manifest = Manifest(
        recipe="default",
        language="en",
        seed=seed,
        thresholds={"fast": threshold, "accurate": threshold},
        metas={"fast": meta},
        metrics={name: round(float(value), 4) for name, value in metrics.items()},
        corpora=[Source(name, CORPORA[name].credit, CORPORA[name].licence, size) for name, size in sizes.items()],
    )
    return write_bundle(out, manifest, head_files(base.fit(rows).heads_))


def _ranking(corpus: str, attacks: Array, scores: Array) -> dict[str, float]:
    if min(attacks.sum(), (~attacks).sum()) < _FEWEST_OF_A_CLASS:
        return {}
    return {f"AUC on {corpus}, out of fold": roc_auc_score(attacks, scores)}
