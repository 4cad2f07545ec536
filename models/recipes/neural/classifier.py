"""Networks as scikit-learn classifiers. Only `fit` imports torch."""

from functools import cached_property
from typing import Any, Self

import numpy as np

from models.compiled import Array
from models.recipes.ensembles import Classifier
from models.recipes.neural.sequences import FIRST_TERM, TERM, batches, trimmed

_BATCH = 128


class NetworkClassifier(Classifier):
    """A fitted network is its ONNX graph, `graph_`, so that what is measured is what is served."""

    seed: int

    def train(self, X: Array, codes: Array) -> Any:
        """The trained torch module."""
        raise NotImplementedError

    def fit(self, X: Array, y: Array) -> Self:
        from models.recipes.neural.loop import export, seeded

        self.classes_, codes = np.unique(y, return_inverse=True)
        with seeded(self.seed):
            self.graph_ = export(self.train(X, codes), X[:1])
        self.__dict__.pop("_session", None)
        return self

    def predict_proba(self, X: Array) -> Array:
        chances = np.empty((len(X), len(self.classes_)))
        for rows in batches(X, np.arange(len(X)), _BATCH):
            chances[rows] = self._session.run(None, {"posts": np.ascontiguousarray(trimmed(X[rows]))})[0]
        return chances

    @cached_property
    def _session(self) -> Any:
        from models.context.networks import one_thread

        return one_thread(self.graph_)

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in super().__getstate__().items() if name != "_session"}


class SequenceClassifier(NetworkClassifier):
    """Embeds each term, and passes the sequence through `layers`: "convolution", "lstm" or "bilstm"."""

    def __init__(
        self, layers: tuple[str, ...], embedding: int, width: int, optimiser: str, batch: int, epochs: int, seed: int
    ) -> None:
        self.layers = layers
        self.embedding = embedding
        self.width = width
        self.optimiser = optimiser
        self.batch = batch
        self.epochs = epochs
        self.seed = seed

    def train(self, X: Array, codes: Array) -> Any:
        from models.recipes.neural.loop import train
        from models.recipes.neural.networks import SequenceNetwork

        terms = max(int(X[..., TERM].max()) + 1, FIRST_TERM)
        network = SequenceNetwork(terms, self.embedding, self.layers, self.width, len(self.classes_))
        return train(network, X, codes, self.optimiser, 0.001, self.batch, self.epochs)
