"""The shipped fast stack as a classifier, so that it can be trained on a paper's split."""

from collections.abc import Sequence
from pathlib import Path
from typing import Self

import numpy as np
from scipy.special import softmax

from models.compiled import Array
from models.corpora.catalogue import CORPORA, twin_key
from models.corpora.row import Row
from models.fast.heads import CATEGORY, SEVERITY
from models.fast.stack import meta_inputs
from models.recipes.corpora import Labelled
from models.recipes.downloads import EMOT, SEMEVAL_EMOTION
from models.recipes.ensembles import Classifier
from models.recipes.indonesian.corpora import emotion
from models.recipes.options import HARMLESS
from models.text.folder import Folder
from models.training.heads import FastHeads
from models.training.stacking import fit_meta, out_of_fold
from models.verdict import CATEGORIES, SEVERITIES


def emotion_rows(data: Path, language: str, barred: Labelled) -> list[Row]:
    """Tweets that teach the emotion head and no other, with no twin of a barred text."""
    if language == "id":
        rows = EMOT.read(data, emotion)
    else:
        rows = SEMEVAL_EMOTION.read(data, CORPORA[SEMEVAL_EMOTION.name].read)
    keys = set(map(twin_key, barred.texts))
    kept = ((row, key) for row in rows if row.emotion and (key := twin_key(row.text)) not in keys)
    return [Row(row.text, emotion=row.emotion, group=key) for row, key in kept]


class FastStack(Classifier):
    def __init__(self, emotions: Sequence[Row], seed: int) -> None:
        self.emotions = emotions
        self.seed = seed

    def fit(self, X: Array, y: Array) -> Self:
        self.classes_, attacks = np.unique(y), (y != HARMLESS).astype(float)
        rows = [*map(_row, X, y, strict=True), *self.emotions]
        base = FastHeads(Folder.learn([row.text for row in rows], [row.attack or 0 for row in rows]))
        inputs = {name: column[: len(X)] for name, column in out_of_fold(base, rows, self.seed, jobs=1).items()}
        self.meta_, self.heads_ = fit_meta(inputs, attacks, np.ones(len(X))), base.fit(rows).heads_
        return self

    def predict_proba(self, X: Array) -> Array:
        reading = self.heads_.read(list(X))
        attack = self.meta_.probabilities(meta_inputs(reading))
        shares = dict(zip(CATEGORIES, softmax(reading.worst[CATEGORY], axis=0), strict=True))
        shares.update(zip(SEVERITIES, softmax(reading.worst[SEVERITY], axis=0), strict=True))
        return np.column_stack([1 - attack if c == HARMLESS else attack * shares.get(c, 1) for c in self.classes_])


def _row(text: str, label: str) -> Row:
    return Row(
        text,
        float(label != HARMLESS),
        category=label if label in CATEGORIES else None,
        severity=label if label in SEVERITIES else None,
        group=twin_key(text),
    )
