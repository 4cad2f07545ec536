"""Level 2 of the stack, served from its coefficients."""

from collections.abc import Mapping

import msgspec
import numpy as np

from models.compiled import Array

Inputs = Mapping[str, Array]  # the base models' outputs by name, each with a value a post


def logistic(logits: Array) -> Array:
    return 1 / (1 + np.exp(-logits.astype(np.float64).clip(-30, 30)))


class MetaModel(msgspec.Struct, frozen=True):
    """A logistic regression on named inputs."""

    weights: dict[str, float]
    bias: float

    def logits(self, inputs: Inputs) -> Array:
        # Not a matrix product, whose rounding can depend on the size of the batch.
        return np.asarray(sum(np.float64(weight) * inputs[name] for name, weight in self.weights.items()) + self.bias)

    def probabilities(self, inputs: Inputs) -> Array:
        return logistic(self.logits(inputs))
