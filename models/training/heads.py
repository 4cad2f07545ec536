"""Fits the fast heads to labelled rows."""

from collections.abc import Sequence
from random import Random
from typing import Self

import numpy as np
from sklearn.base import BaseEstimator, clone

from models.compiled import Array
from models.corpora.row import Row
from models.fast.features import PAIR_BITS, PIECE_BITS, Featuriser
from models.fast.heads import BULLYING, CATEGORY, COLUMNS, EMOTION, PAIRED, PUBLIC, SEVERITY, URGENT, Heads, Weights
from models.fast.stack import read_opinions
from models.meta import logistic
from models.text.folder import Folder, blocks
from models.training.context.targets import towards_grades
from models.training.linear import Design, LinearHead
from models.training.politics import swap_politics
from models.verdict import CATEGORIES, EMOTIONS, SEVERITIES

Example = tuple[str, Sequence[float], float]  # a text, its label as a chance for each class, and its weight

_UNASKED_URGENT_WEIGHT = 0.15  # most attacks are not urgent, though few corpora say which
_TOO_SUBTLE = "hatemoji"  # all that n-grams learn from this corpus is that an identity's emoji is an attack
_MISJUDGED = 0.3
_DRILLED, _MISSED = 8.0, 2.0  # weights in a correction: to catch a veiled attack, n-grams blame innocent words
_GRADED = 3.0
_BULLYING = LinearHead(penalty=0.7, pair_scale=0.7)
_URGENT = LinearHead(penalty=0.3, pair_scale=1.0, steps=30)
_PUBLIC = LinearHead(penalty=0.3, steps=30)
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
            (slice(PUBLIC, PUBLIC + 1), _PUBLIC, _public(X)),
        ):
            if not examples:
                continue
            fitted = _fitted(head, examples, featurise)
            pieces[:, columns], biases[columns] = fitted.pieces_, fitted.bias_
            if head.pair_scale:
                pairs[:, columns] = fitted.pairs_
        self.heads_ = Heads(self.folder, _weights(pieces, pairs, biases))
        return self

    def transform(self, X: Sequence[Row]) -> dict[str, Array]:
        """The meta-model's inputs, exactly as serving works them out."""
        return read_opinions(self.heads_, [row.text for row in X]).inputs


def corrected(heads: Heads, rows: Sequence[Row], drilled: Array) -> Heads:
    """The heads, taught the grades, the aims, and the rows of this mask that they misjudge. They keep all else."""
    texts, featurise, old = [row.text for row in rows], Featuriser(heads.folder), heads.weights
    design = Design(featurise(texts), featurise.listed)
    logits = np.hstack([heads.read(block).whole for block in blocks(texts)])
    pieces, pairs = _expand(old.pieces, old.piece_scales), _expand(old.pairs, old.pair_scales)
    biases = old.biases.copy()
    for column, head, field in ((BULLYING, _BULLYING, "attack"), (URGENT, _URGENT, "urgent")):
        chances, labels = logistic(logits[column]), np.array([getattr(row, field) for row in rows], float)
        wrong = drilled & (np.abs(labels - chances) > _MISJUDGED)
        wanted, weights = np.where(wrong, labels, chances), np.where(drilled, _DRILLED, 1.0)
        weights[wrong & (labels == 1)] = _MISSED
        if column == BULLYING:
            wanted = towards_grades(wanted, rows)
            weights[[row.grade is not None for row in rows]] = _GRADED
            weights *= [row.corpus != _TOO_SUBTLE for row in rows]
        fitted = clone(head).fit(design, wanted[:, None], weights, logits[column, :, None])
        pieces[:, column] += fitted.pieces_[:, 0]
        pairs[:, column] += fitted.pairs_[:, 0]
        biases[column] += fitted.bias_[0]
    if aims := _public(rows):
        fitted = _fitted(_PUBLIC, aims, featurise)
        pieces[:, PUBLIC], biases[PUBLIC] = fitted.pieces_[:, 0], fitted.bias_[0]
    return Heads(heads.folder, _weights(pieces, pairs, biases))


def _fitted(head: LinearHead, examples: Sequence[Example], featurise: Featuriser) -> LinearHead:
    texts, labels, weights = zip(*examples, strict=True)
    return clone(head).fit(Design(featurise(texts), featurise.listed), np.array(labels), np.array(weights))


def _attacks(rows: Sequence[Row]) -> list[Example]:
    return [
        (row.text, [row.attack], row.weight) for row in rows if row.attack is not None and row.corpus != _TOO_SUBTLE
    ]


def _urgent(rows: Sequence[Row]) -> list[Example]:
    return [
        (row.text, [float(row.urgent or 0)], _UNASKED_URGENT_WEIGHT if row.urgent is None else 1.0)
        for row in rows
        if row.urgent is not None or row.attack is not None
    ]


def _public(rows: Sequence[Row]) -> list[Example]:
    chance = Random(0)
    return [(swap_politics(row.text, chance), [float(row.public)], 1.0) for row in rows if row.public is not None]


def _classes(rows: Sequence[Row], field: str, names: Sequence[str]) -> list[Example]:
    """Rare classes are weighted halfway up to common ones, so that they are not always outvoted."""
    known = [(row.text, names.index(label)) for row in rows if (label := getattr(row, field))]
    counts = np.bincount([index for _, index in known], minlength=len(names)).clip(1)
    weights, labels = np.sqrt(counts.mean() / counts), np.eye(len(names)).tolist()
    return [(text, labels[index], weights[index]) for text, index in known]


def _weights(pieces: Array, pairs: Array, biases: Array) -> Weights:
    (small_pieces, piece_scales), (small_pairs, pair_scales) = _quantise(pieces), _quantise(pairs)
    return Weights(small_pieces, small_pairs, piece_scales, pair_scales, biases)


def _expand(small: Array, scales: Array) -> Array:
    return np.asarray(small * np.abs(small).astype(np.float32) * scales)


def _quantise(table: Array) -> tuple[Array, Array]:
    scales = (np.abs(table).max(axis=0).clip(1e-6) / 127**2).astype(np.float32)
    return np.rint(np.sign(table) * np.sqrt(np.abs(table) / scales)).astype(np.int8), scales
