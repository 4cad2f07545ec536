"""Texts as the sequences that the networks read."""

from collections import Counter
from collections.abc import Sequence
from typing import Self

import numpy as np
from sklearn.base import BaseEstimator, TransformerMixin

from models.compiled import Array
from models.recipes.words import Tokeniser

TERM, WEIGHT = 0, 1
PADDING, UNKNOWN, FIRST_TERM = 0, 1, 2


def padded(sequences: Sequence[tuple[Sequence[int], Sequence[float]]]) -> Array:
    """Terms and their weights as one array of (post, step, TERM or WEIGHT), with zeros after each post's end."""
    steps = np.zeros((len(sequences), max(1, *(len(terms) for terms, _ in sequences)), 2), np.float32)
    for row, (terms, weights) in zip(steps, sequences, strict=True):
        row[: len(terms), TERM], row[: len(terms), WEIGHT] = terms, weights
    return steps


def batches(X: Array, rows: Array, size: int) -> list[Array]:
    """These rows in batches. Sequences go with others of their length, so that little padding is read."""
    if X.ndim == 3:
        rows = rows[np.argsort(np.count_nonzero(X[rows, :, TERM], axis=1), kind="stable")]
    return [rows[at : at + size] for at in range(0, len(rows), size)]


def trimmed(batch: Array) -> Array:
    """Without the steps that are padding in every sequence."""
    return batch[:, : max(1, np.count_nonzero(batch[..., TERM].any(axis=0)))] if batch.ndim == 3 else batch


class WordSequences(TransformerMixin, BaseEstimator):
    """The first `length` words of each text, numbered by how common they were in training."""

    def __init__(self, tokenise: Tokeniser, words: int, length: int) -> None:
        self.tokenise = tokenise
        self.words = words
        self.length = length

    def fit(self, X: Array, y: Array | None = None) -> Self:
        counts = Counter(word for text in X for word in self.tokenise(text)[: self.length])
        self.numbers_ = {word: number for number, (word, _) in enumerate(counts.most_common(self.words), FIRST_TERM)}
        return self

    def transform(self, X: Array) -> Array:
        posts = ([self.numbers_.get(word, UNKNOWN) for word in self.tokenise(text)[: self.length]] for text in X)
        return padded([(terms, [1.0] * len(terms)) for terms in posts])
