"""The recipe of the shipped Indonesian bundle: the English fast stack's design, on Indonesian corpora."""

import logging
import random
from collections import Counter
from functools import partial
from pathlib import Path

import numpy as np
from sklearn.metrics import roc_auc_score

from models.bundle import Manifest, Source
from models.corpora.catalogue import twin_key
from models.corpora.row import Row
from models.fast.stack import head_files
from models.recipes import downloads
from models.recipes.indonesian import corpora
from models.text.folder import Folder
from models.training.heads import FastHeads
from models.training.stacking import fit_to_rows, out_of_fold, pick_threshold
from models.training.writing import write_bundle
from models.verdict import EMOTIONS

log = logging.getLogger(__name__)

TERMS = f"for non-commercial use only, since most of its training data is licensed {downloads.NON_COMMERCIAL}"
_EVERYDAY, _NEUTRAL = 12_000, 1000  # unlabelled tweets, and lines of news
_LABELLED = (
    (downloads.IBROHIM, corpora.hate_and_abuse),
    (downloads.TIKTOK, corpora.bullying),
    (downloads.EMOT, corpora.emotion),
)


def _corpora(data: Path, seed: int) -> list[tuple[Source, list[Row]]]:
    def sample(kind: str, size: int) -> list[str]:
        texts = downloads.UNLABELLED.read(data, partial(corpora.unlabelled, kind=kind))
        return random.Random(seed).sample(texts, min(size, len(texts)))

    # The emotion corpus has no neutral class, so news stands for it.
    plain = [Row(text, 0.0, weight=0.3, doubtful=True) for text in sample("tweets", _EVERYDAY)]
    plain += [Row(text, 0.0, weight=0.3, emotion="neutral") for text in sample("news", _NEUTRAL)]
    return [
        *((download.source(0), download.read(data, reader)) for download, reader in _LABELLED),
        (Source("written", "this project; model-labelled", "the project's", 0), list(corpora.written())),
        (downloads.UNLABELLED.source(0), plain),
    ]


def train_indonesian(data: Path, out: Path, seed: int) -> Manifest:
    read, distinct = _corpora(data, seed), dict[str, Row]()
    for source, corpus in read:
        for row in corpus:
            row.corpus, row.group = source.name, twin_key(row.text)
            distinct.setdefault(row.group, row)
    rows = list(distinct.values())
    log.info("Fitting the base models on %s rows, fold by fold", f"{len(rows):,}")
    attacks = np.array([row.attack for row in rows], np.float64)  # NaN where unknown
    base = FastHeads(Folder.learn([row.text for row in rows], np.nan_to_num(attacks)))
    inputs = out_of_fold(base, rows, seed, jobs=1)

    meta = fit_to_rows(inputs, rows)
    scores, names = meta.probabilities(inputs), np.array([row.corpus for row in rows])
    everyday = scores[(names == downloads.UNLABELLED.name) & np.array([row.doubtful for row in rows])]
    threshold = max(0.5, pick_threshold([everyday]))

    metrics = {"share of everyday tweets flagged": np.mean(everyday >= threshold)}
    for download, _ in _LABELLED[:-1]:
        truth, scored = attacks[names == download.name] > 0.5, scores[names == download.name]
        metrics[f"AUC on {download.name}"] = roc_auc_score(truth, scored)
        metrics[f"recall on {download.name}"] = np.mean(scored[truth] >= threshold)
        metrics[f"false alarms on {download.name}"] = np.mean(scored[~truth] >= threshold)
    felt = np.array(EMOTIONS)[np.argmax([inputs[name] for name in EMOTIONS[:-1]], axis=0)]
    right = felt == np.array([row.emotion for row in rows])
    metrics[f"accuracy of the four quarters on {downloads.EMOT.name}"] = right[names == downloads.EMOT.name].mean()

    sizes = Counter(row.corpus for row in rows)
    manifest = Manifest(
        recipe="indonesian",
        language="id",
        seed=seed,
        thresholds={"fast": threshold, "accurate": threshold},
        metas={"fast": meta},
        metrics={f"{name}, out of fold": round(float(value), 4) for name, value in metrics.items()},
        corpora=[Source(source.name, source.credit, source.licence, sizes[source.name]) for source, _ in read],
        terms=TERMS,
    )
    return write_bundle(out, manifest, head_files(base.fit(rows).heads_))
