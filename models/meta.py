"""Level 2 of the stack, served from its coefficients."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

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


class Opinions(NamedTuple):
    """What level 1 makes of a batch."""

    inputs: dict[str, Array]  # NaN where a model did not read the post
    routes: dict[str, Array]  # for each meta-model, a mask of the posts that it scores

    @staticmethod
    def join(parts: Sequence[Opinions]) -> Opinions:
        sides = zip(*parts, strict=True)
        return Opinions(*({name: np.concatenate([part[name] for part in side]) for name in side[0]} for side in sides))

    def of(self, meta: str) -> dict[str, Array]:
        """The inputs for the posts that this meta-model scores."""
        return {name: column[self.routes[meta]] for name, column in self.inputs.items()}

    def logits(self, metas: Mapping[str, MetaModel]) -> Array:
        return np.select([*self.routes.values()], [metas[name].logits(self.inputs) for name in self.routes])

    def probabilities(self, metas: Mapping[str, MetaModel]) -> Array:
        return logistic(self.logits(metas))
