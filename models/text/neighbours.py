"""Which words tend to follow which, and to start or end a post."""

from collections.abc import Iterable
from typing import NamedTuple, Self

import numpy as np

from models.compiled import Array
from models.text.tokens import WORD, Tokens

EDGE, _UNLISTED, _FIRST_WORD = range(3)  # a neighbour's code: a post's start or end, an unlisted word, or a listed one
_FEWEST_TIMES = 5  # for a pair to be listed


def codes(words: Array) -> Array:
    return np.where(words >= 0, words + _FIRST_WORD, _UNLISTED)


class Neighbours(NamedTuple):
    """How often each word occurs, and each common pair of words."""

    counts: Array
    pairs: Array  # ascending; a pair is its first word times len(counts), plus its second
    times: Array

    @classmethod
    def learn(cls, batches: Iterable[Tokens], words: int) -> Self:
        size = words + _FIRST_WORD
        stream = np.concatenate([np.insert(codes(batch.table[:, WORD]), batch.posts, EDGE) for batch in batches])
        pairs, times = np.unique(stream[:-1] * size + stream[1:], return_counts=True)
        common = times >= min(_FEWEST_TIMES, int(times.max()))  # never none
        columns = np.bincount(stream, minlength=size), pairs[common], times[common]
        return cls(*(column.astype(np.uint32) for column in columns))

    def fits(self, words: int) -> bool:
        shapes = [(words + _FIRST_WORD,), *[(max(self.pairs.size, 1),)] * 2]
        return [(column.shape, column.dtype) for column in self] == [(shape, np.uint32) for shape in shapes]

    def shares(self) -> Array:
        """Each listed word's share of all tokens."""
        return self.counts[_FIRST_WORD:] / self.counts.sum()

    def affinity(self, first: Array, second: Array) -> Array:
        """The logarithm of how much more often than by chance these follow each other."""
        pairs = (first * len(self.counts) + second).astype(np.uint32)
        places = np.searchsorted(self.pairs, pairs).clip(max=len(self.pairs) - 1)
        by_chance = self.counts[first] / self.counts.sum() * self.counts[second]
        times = np.where(self.pairs[places] == pairs, self.times[places], by_chance.clip(max=_FEWEST_TIMES / 2))
        return np.asarray(np.log((times + 1) / (by_chance + 1)))
