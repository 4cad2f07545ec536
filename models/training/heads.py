"""Fits the fast heads to labelled rows."""

from collections.abc import Sequence
from typing import Self

import numpy as np
from sklearn.base import BaseEstimator, clone

from models.compiled import Array
from models.corpora.row import Row
from models.fast.features import PAIR_BITS, PIECE_BITS, Featuriser
from models.fast.heads import BULLYING, CATEGORY, COLUMNS, EMOTION, PAIRED, SEVERITY, URGENT, Heads, Weights
from models.fast.stack import read_inputs
from models.text.folder import Folder
from models.training.linear import Design, LinearHead
from models.verdict import CATEGORIES, EMOTIONS, SEVERITIES

Example = tuple[str, Sequence[float], float]  # a text, its label as a chance for each class, and its weight

_UNASKED_URGENT_WEIGHT = 0.15  # most attacks are not urgent, though few corpora say which
_BULLYING = LinearHead(penalty=0.7, pair_scale=0.7)
_URGENT = LinearHead(penalty=0.3, pair_scale=1.0, steps=30)
_CLASSES = LinearHead(penalty=2.0, steps=30)


class FastHeads(BaseEstimator):
    """Each head learns from the rows that have its label. `attack` and `urgent` may be soft labels."""

    def __init__(self, folder: Folder) -> None:
        self.folder = folder

    def fit(self, X: Sequence[Row], y: None = None) -> Self:
        featurise = Featuriser(self.folder)
        pieces, pairs = np.zeros((1 << PIECE_BITS, COLUMNS), np.float32), np.zeros((1 << PAIR_BITS, PAIRED), np.float32)
        biases = np.zeros(COLUMNS, np.float32)
        for columns, head, examples in (
            (slice(BULLYING, BULLYING + 1), _BULLYING, _attacks(X)),
            (slice(URGENT, URGENT + 1), _URGENT, _urgent(X)),
            (EMOTION, _CLASSES, _classes(X, "emotion", EMOTIONS)),
            (CATEGORY, _CLASSES, _classes(X, "category", CATEGORIES)),
            (SEVERITY, _CLASSES, _classes(X, "severity", SEVERITIES)),
        ):
            if not examples:
                continue
            texts, labels, weights = zip(*examples, strict=True)
            design = Design(featurise(texts), featurise.listed)
            fitted = clone(head).fit(design, np.array(labels), np.array(weights))
            pieces[:, columns], biases[columns] = fitted.pieces_, fitted.bias_
            if head.pair_scale:
                pairs[:, columns] = fitted.pairs_
        (small_pieces, piece_scales), (small_pairs, pair_scales) = _quantise(pieces), _quantise(pairs)
        self.heads_ = Heads(self.folder, Weights(small_pieces, small_pairs, piece_scales, pair_scales, biases))
        return self

    def transform(self, X: Sequence[Row]) -> dict[str, Array]:
        """The meta-model's inputs, exactly as serving works them out."""
        return read_inputs(self.heads_, [row.text for row in X])


def _attacks(rows: Sequence[Row]) -> list[Example]:
    return [(row.text, [row.attack], row.weight) for row in rows if row.attack is not None]


def _urgent(rows: Sequence[Row]) -> list[Example]:
    return [
        (row.text, [float(row.urgent or 0)], _UNASKED_URGENT_WEIGHT if row.urgent is None else 1.0)
        for row in rows
        if row.urgent is not None or row.attack is not None
    ]


def _classes(rows: Sequence[Row], field: str, names: Sequence[str]) -> list[Example]:
    """Rare classes are weighted halfway up to common ones, so that they are not always outvoted."""
    known = [(row.text, names.index(label)) for row in rows if (label := getattr(row, field))]
    counts = np.bincount([index for _, index in known], minlength=len(names)).clip(1)
    weights, labels = np.sqrt(counts.mean() / counts), np.eye(len(names)).tolist()
    return [(text, labels[index], weights[index]) for text, index in known]


def _quantise(table: Array) -> tuple[Array, Array]:
    scales = (np.abs(table).max(axis=0).clip(1e-6) / 127**2).astype(np.float32)
    return np.rint(np.sign(table) * np.sqrt(np.abs(table) / scales)).astype(np.int8), scales
