"""Logistic regression on soft labels, over words that are sums of pieces."""

from typing import Self

import numpy as np
from scipy import sparse
from scipy.optimize import minimize
from scipy.special import expit, softmax, xlogy
from sklearn.base import BaseEstimator

from models.compiled import Array
from models.fast.features import LENGTH_OFFSET, PAIR_BITS, PAIRS, PIECE_BITS, Features, Pieces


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

    def __init__(self, penalty: float = 1.0, pair_scale: float = 0.0, rarity: float = 1.0, steps: int = 60) -> None:
        self.penalty = penalty
        self.pair_scale = pair_scale
        self.rarity = rarity
        self.steps = steps

    def fit(self, X: Design, y: Array, sample_weight: Array) -> Self:
        classes = y.shape[1]
        y, weight = y.astype(np.float32), sample_weight.astype(np.float32)[:, None]
        uses = np.bincount(X.words.indices, minlength=X.words.shape[1])
        counts = np.bincount(X.pieces.indices, np.repeat(uses, np.diff(X.pieces.indptr)), 1 << PIECE_BITS)
        if self.pair_scale:
            counts = np.append(counts, np.bincount(X.pairs.indices, minlength=1 << PAIR_BITS))
        # Only buckets that are met twice are fitted. Rare ones are scaled up, as in TF-IDF.
        kept = np.flatnonzero(counts > 1)
        scale = (np.log(1 + len(y) / counts[kept]) / np.log(1 + len(y) / 100)) ** self.rarity
        scale = (scale * np.where(kept < 1 << PIECE_BITS, 1, self.pair_scale))[:, None]
        table = np.zeros((len(counts), classes), np.float32)
        self.pieces_, self.pairs_ = table[: 1 << PIECE_BITS], table[1 << PIECE_BITS :]
        bias_scale = 0.1  # evens out the curvature, since every row has the bias

        def unpack(flat: Array) -> None:
            table[kept] = flat[classes:].reshape(-1, classes) * scale
            self.bias_ = (flat[:classes] * bias_scale).astype(np.float32)

        def loss_and_slope(flat: Array) -> tuple[float, Array]:
            unpack(flat)
            chances = self.predict_proba(X).clip(1e-7, 1 - 1e-7)
            losses = xlogy(y, chances) + (xlogy(1 - y, 1 - chances) if classes == 1 else 0)
            errors = weight * (chances - y)
            slope = X.pieces.T @ (X.words.T @ errors)
            if self.pair_scale:
                slope = np.vstack([slope, X.pairs.T @ errors])
            free = flat[classes:]
            loss = self.penalty * (free @ free) / 2 - (weight * losses).sum(dtype=np.float64)
            return loss, np.append(errors.sum(0) * bias_scale, (slope[kept] * scale).ravel() + self.penalty * free)

        start = np.zeros((len(kept) + 1) * classes)
        options = {"maxiter": self.steps, "maxcor": 5}
        unpack(minimize(loss_and_slope, start, jac=True, method="L-BFGS-B", options=options).x)
        return self

    def decision_function(self, X: Design) -> Array:
        logits = X.words @ (X.pieces @ self.pieces_) + self.bias_
        return logits + X.pairs @ self.pairs_ if self.pair_scale else logits

    def predict_proba(self, X: Design) -> Array:
        logits = self.decision_function(X)
        return expit(logits) if logits.shape[1] == 1 else softmax(logits, axis=1)
