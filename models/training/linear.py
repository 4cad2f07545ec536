"""Logistic regression on soft labels, over words that are sums of pieces."""

from typing import Self

import numpy as np
from scipy import sparse
from scipy.optimize import minimize
from scipy.special import expit, softmax, xlogy
from sklearn.base import BaseEstimator

from models.compiled import Array
from models.fast.features import LENGTH_OFFSET, PAIR_BITS, PAIRS, PIECE_BITS, Features, Pieces

_BIAS_SCALE = 0.1  # evens out the curvature, since every row has the bias
_LEAST_LEAN = 0.3


class Design:
    """Features as sparse matrices. Words and pieces stay apart, since their product is ten times the size."""

    def __init__(self, features: Features, listed: Pieces) -> None:
        posts = features.tokens.posts.astype(np.int32)
        sizes = np.diff(posts)
        scales = np.repeat((sizes + LENGTH_OFFSET) ** -0.5, sizes).astype(np.float32)
        self.pieces = sparse.vstack([_piece_matrix(listed), _piece_matrix(features.unlisted)], format="csr")
        self.words = sparse.csr_array((scales, features.words, posts), (len(sizes), self.pieces.shape[0]))
        pairs = np.repeat(scales, PAIRS), features.pairs.ravel(), posts * PAIRS
        self.pairs = sparse.csr_array(pairs, (len(sizes), 1 << PAIR_BITS))


def _piece_matrix(pieces: Pieces) -> sparse.csr_array:
    sizes = np.diff(pieces.starts)
    shares = np.repeat(np.maximum(sizes - 1, 1) ** -0.5, sizes).astype(np.float32)
    shares[pieces.starts[:-1]] = 1
    return sparse.csr_array((shares, pieces.buckets, pieces.starts), (len(sizes), 1 << PIECE_BITS))


class LinearHead(BaseEstimator):
    """`y` has a column for each class, or one column for yes or no. A `pair_scale` of 0 leaves pairs out."""

    def __init__(self, penalty: float = 1.0, pair_scale: float = 0.0, steps: int = 40) -> None:
        self.penalty = penalty
        self.pair_scale = pair_scale
        self.steps = steps

    def fit(self, X: Design, y: Array, sample_weight: Array, offset: Array | float = 0.0) -> Self:
        """With another model's logits as `offset`, this learns a correction to that model."""
        classes = y.shape[1]
        y, weight = y.astype(np.float32), sample_weight.astype(np.float32)[:, None]
        kept, scale = self._bucket_scales(X, y, weight)
        table = np.zeros(((1 << PIECE_BITS) + (1 << PAIR_BITS) * bool(self.pair_scale), classes), np.float32)
        self.pieces_, self.pairs_ = table[: 1 << PIECE_BITS], table[1 << PIECE_BITS :]

        def unpack(flat: Array) -> None:
            table[kept] = flat[classes:].reshape(-1, classes) * scale
            self.bias_ = (flat[:classes] * _BIAS_SCALE).astype(np.float32)

        def loss_and_slope(flat: Array) -> tuple[float, Array]:
            unpack(flat)
            chances = self.predict_proba(X, offset).clip(1e-7, 1 - 1e-7)
            losses = xlogy(y, chances) + (xlogy(1 - y, 1 - chances) if classes == 1 else 0)
            errors, free = weight * (chances - y), flat[classes:]
            loss = self.penalty * np.square(free).sum() / 2 - (weight * losses).sum(dtype=np.float64)
            slope = (self._by_bucket(X, errors)[kept] * scale).ravel() + self.penalty * free
            return loss, np.append(errors.sum(0) * _BIAS_SCALE, slope)

        start = np.zeros((len(kept) + 1) * classes)
        options = {"maxiter": self.steps, "maxcor": 5}
        unpack(minimize(loss_and_slope, start, jac=True, method="L-BFGS-B", options=options).x)
        return self

    def decision_function(self, X: Design) -> Array:
        logits = X.words @ (X.pieces @ self.pieces_) + self.bias_
        return logits + X.pairs @ self.pairs_ if self.pair_scale else logits

    def predict_proba(self, X: Design, offset: Array | float = 0.0) -> Array:
        logits = self.decision_function(X) + offset
        return expit(logits) if logits.shape[1] == 1 else softmax(logits, axis=1)

    def _by_bucket(self, X: Design, values: Array) -> Array:
        """For each bucket, the sum of the rows' values, each times the bucket's size in that row."""
        pieces = X.pieces.T @ (X.words.T @ values)
        return np.vstack([pieces, X.pairs.T @ values]) if self.pair_scale else pieces

    def _bucket_scales(self, X: Design, y: Array, weight: Array) -> tuple[Array, Array]:
        """The buckets met at least twice, and how much to free each from the penalty.

        Rare buckets are scaled up, as in TF-IDF, and so are those that lean to one side of a yes or no, as in
        Wang and Manning's NBSVM. The scales end up in the weights, so serving knows nothing of them.
        """
        uses = np.bincount(X.words.indices, minlength=X.words.shape[1])
        counts = np.bincount(X.pieces.indices, np.repeat(uses, np.diff(X.pieces.indptr)), 1 << PIECE_BITS)
        if self.pair_scale:
            counts = np.append(counts, np.bincount(X.pairs.indices, minlength=1 << PAIR_BITS))
        kept = np.flatnonzero(counts > 1)
        scale = np.log1p(len(y) / counts[kept]) / np.log1p(len(y) / 100)
        scale *= np.where(kept < 1 << PIECE_BITS, 1, self.pair_scale)
        if y.shape[1] == 1:
            sides = self._by_bucket(X, weight * np.hstack([y, 1 - y]))[kept]
            yes, no = np.log1p(sides * sides.sum() / (sides.sum(axis=0) + 1)).T
            scale *= _LEAST_LEAN + np.abs(yes - no)
        return kept, scale[:, None]
