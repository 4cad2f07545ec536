"""The deep belief network, the search for its settings, and the recipe."""

from typing import Any, Self

import numpy as np
from sklearn.base import clone
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.model_selection import StratifiedKFold, cross_val_score
from sklearn.pipeline import Pipeline, make_pipeline

from models.compiled import Array
from models.recipes.coyote.normalising import Normaliser
from models.recipes.coyote.optimisers import salp_swarm
from models.recipes.coyote.rbm import BoltzmannMachine
from models.recipes.coyote.selection import WordSelector
from models.recipes.neural.classifier import NetworkClassifier
from models.recipes.options import Options
from models.recipes.progress import log

_PRETRAINING_EPOCHS, _BATCH = 2, 128
# Each is searched on a logarithmic scale.
_BOUNDS = {"first": (32, 128), "second": (8, 64), "pretraining_rate": (0.01, 0.3), "rate": (0.003, 0.05)}


class BeliefNetwork(NetworkClassifier):
    """Two Boltzmann machines, pretrained one on the other, then fine-tuned under a softmax layer.

    With `trials`, a salp swarm first searches the sizes and rates for the least cross-validated error.
    """

    def __init__(
        self,
        first: float = 64,
        second: float = 32,
        pretraining_rate: float = 0.05,
        rate: float = 0.01,
        epochs: int = 5,
        trials: int = 0,
        folds: int = 3,
        seed: int = 0,
    ) -> None:
        self.first = first
        self.second = second
        self.pretraining_rate = pretraining_rate
        self.rate = rate
        self.epochs = epochs
        self.trials = trials
        self.folds = folds
        self.seed = seed

    def fit(self, X: Array, y: Array) -> Self:
        self.settings_ = self._search(X, y) if self.trials else {name: getattr(self, name) for name in _BOUNDS}
        return super().fit(X, y)

    def train(self, X: Array, codes: Array) -> Any:
        from models.recipes.neural.loop import train
        from models.recipes.neural.networks import belief_network

        layers, below = [], X
        for units in (self.settings_["first"], self.settings_["second"]):
            machine = BoltzmannMachine(round(units), self.settings_["pretraining_rate"], _PRETRAINING_EPOCHS, self.seed)
            below = machine.fit_transform(below)
            layers.append((machine.weights_, machine.hidden_biases_))
        network = belief_network(layers, len(self.classes_))
        return train(network, X, codes, "Adam", self.settings_["rate"], _BATCH, self.epochs)

    def _search(self, X: Array, y: Array) -> dict[str, float]:
        folds = StratifiedKFold(self.folds, shuffle=True, random_state=self.seed)
        errors: list[float] = []

        def error(point: Array) -> float:
            candidate = clone(self).set_params(trials=0, **_settings(point))
            errors.append(1 - cross_val_score(candidate, X, y, cv=folds, error_score="raise").mean())
            log.info("Salp trial %d of %d: least error %.4f", len(errors), self.trials, min(errors))
            return errors[-1]

        lower, upper = np.log(list(_BOUNDS.values())).T
        return _settings(salp_swarm(error, lower, upper, self.trials, self.seed))


def _settings(point: Array) -> dict[str, float]:
    return dict(zip(_BOUNDS, np.exp(point).tolist(), strict=True))


def coyote_dbn(options: Options) -> Pipeline:
    return make_pipeline(
        Normaliser(),
        CountVectorizer(token_pattern=r"\S+", binary=True, max_features=2 * options.features, dtype=np.float32),
        WordSelector(options.selector, options.coyote_trials, options.folds, options.seed),
        BeliefNetwork(epochs=options.epochs or 5, trials=options.salp_trials, folds=options.folds, seed=options.seed),
    )
