"""A restricted Boltzmann machine with binary units."""

from typing import Self

import numpy as np
from scipy.special import expit, logit
from sklearn.base import BaseEstimator, TransformerMixin

from models.compiled import Array

_BATCH = 64


class BoltzmannMachine(TransformerMixin, BaseEstimator):
    """Learns by one-step contrastive divergence. `errors_` has each epoch's mean squared reconstruction error."""

    def __init__(self, units: int, rate: float = 0.1, epochs: int = 3, seed: int = 0) -> None:
        self.units = units
        self.rate = rate
        self.epochs = epochs
        self.seed = seed

    def fit(self, X: Array, y: Array | None = None) -> Self:
        random = np.random.default_rng(self.seed)
        self.weights_ = random.normal(0, 0.1, (X.shape[1], self.units)).astype(np.float32)
        self.hidden_biases_ = np.zeros(self.units, np.float32)
        self.visible_biases_ = logit(X.mean(axis=0).clip(1e-4, 1 - 1e-4)).astype(np.float32)
        self.errors_ = []
        for _ in range(self.epochs):
            batches = np.array_split(random.permutation(len(X)), 1 + len(X) // _BATCH)
            self.errors_.append(sum(self._contrast(X[rows], random) for rows in batches) / X.size)
        return self

    def transform(self, X: Array) -> Array:
        return expit(X @ self.weights_ + self.hidden_biases_)

    def _contrast(self, visible: Array, random: np.random.Generator) -> float:
        """Move towards these rows and away from their reconstructions. Return the squared error."""
        hidden = self.transform(visible)
        sampled = (random.random(hidden.shape, np.float32) < hidden).astype(np.float32)
        dreamt = expit(sampled @ self.weights_.T + self.visible_biases_)
        echo = self.transform(dreamt)
        step = self.rate / len(visible)
        self.weights_ += step * (visible.T @ hidden - dreamt.T @ echo)
        self.visible_biases_ += step * (visible - dreamt).sum(axis=0)
        self.hidden_biases_ += step * (hidden - echo).sum(axis=0)
        return float(np.square(visible - dreamt).sum())
