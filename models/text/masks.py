"""Reads a word with one masked letter by its neighbours: "wh*re" is "where" before "are", and the slur after "you"."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import chain
from string import ascii_lowercase
from typing import NamedTuple, Self

import numpy as np

from models.compiled import Array
from models.text.repair import LAST_RESERVED
from models.text.tokens import BEGIN, END, HASH, WORD, Tokens

_STAR, _HASHTAG = b"*#"
_EDGE, _UNLISTED, _FIRST_WORD = range(3)  # a neighbour is a post's start or end, an unlisted word, or a listed one
_FEWEST_TIMES = 5  # for a pair to be listed


class Neighbours(NamedTuple):
    """How often each word occurs, and each common pair of words."""

    counts: Array
    pairs: Array  # ascending; a pair is its first word times len(counts), plus its second
    times: Array

    @classmethod
    def learn(cls, batches: Iterable[Tokens], words: int) -> Self:
        size = words + _FIRST_WORD
        stream = np.concatenate([np.insert(_codes(batch.table[:, WORD]), batch.posts, _EDGE) for batch in batches])
        pairs, times = np.unique(stream[:-1] * size + stream[1:], return_counts=True)
        common = times >= min(_FEWEST_TIMES, int(times.max()))  # never none
        columns = np.bincount(stream, minlength=size), pairs[common], times[common]
        return cls(*(column.astype(np.uint32) for column in columns))

    def fits(self, words: int) -> bool:
        shapes = [(words + _FIRST_WORD,), *[(max(self.pairs.size, 1),)] * 2]
        return [(column.shape, column.dtype) for column in self] == [(shape, np.uint32) for shape in shapes]

    def affinity(self, first: Array, second: Array) -> Array:
        """The logarithm of how much more often than by chance these follow each other."""
        pairs = (first * len(self.counts) + second).astype(np.uint32)
        places = np.searchsorted(self.pairs, pairs).clip(max=len(self.pairs) - 1)
        by_chance = self.counts[first] / self.counts.sum() * self.counts[second]
        times = np.where(self.pairs[places] == pairs, self.times[places], by_chance.clip(max=_FEWEST_TIMES / 2))
        return np.asarray(np.log((times + 1) / (by_chance + 1)))


class Unmasker(dict[tuple[int, int], list[int]]):
    """Maps a word and a place in it to the words that differ only there, and remembers the answer."""

    def __init__(self, words: Sequence[str], lengths: Array, hashes: Array, neighbours: Neighbours) -> None:
        self._words, self._lengths, self._hashes, self._neighbours = words, lengths, hashes, neighbours

    @cached_property
    def _numbers(self) -> dict[str, int]:
        return {word: number for number, word in enumerate(self._words) if number > LAST_RESERVED}

    def __missing__(self, key: tuple[int, int]) -> list[int]:
        word, at = self._words[key[0]], key[1]
        spellings = (word[:at] + letter + word[at + 1 :] for letter in ascii_lowercase)
        self[key] = rivals = list({key[0], *filter(None, map(self._numbers.get, spellings))})
        return rivals

    def mend(self, tokens: Tokens) -> None:
        """`repair` took the earliest word in the list, which favours rude ones. Its neighbours may overrule that."""
        rows, places = self._masked(tokens)
        if not len(rows):
            return
        table, codes = tokens.table, _codes(tokens.table[:, WORD])
        before = np.where(np.isin(rows, tokens.posts), _EDGE, codes[rows - 1])
        after = np.where(np.isin(rows + 1, tokens.posts), _EDGE, codes.take(rows + 1, mode="clip"))
        choices = list(map(self.__getitem__, zip(table[rows, WORD].tolist(), places.tolist(), strict=True)))
        sizes = np.fromiter(map(len, choices), np.int64, len(choices))
        words, owners = np.fromiter(chain.from_iterable(choices), np.int64), np.repeat(np.arange(len(rows)), sizes)
        affinity = self._neighbours.affinity
        costs = np.log(words + 1) - affinity(before[owners], _codes(words)) - affinity(_codes(words), after[owners])
        best = words[np.lexsort((costs, owners))[sizes.cumsum() - sizes]]
        table[rows, WORD], table[rows, HASH] = best, self._hashes[best]

    def _masked(self, tokens: Tokens) -> tuple[Array, Array]:
        """The rows of the words that are written letter for letter with one mask, and the mask's place in each."""
        masks = np.flatnonzero((tokens.chars == _STAR) | (tokens.chars == _HASHTAG))
        rows = np.searchsorted(tokens.table[:, END], masks, "right")
        rows, firsts, counts = np.unique(rows, return_index=True, return_counts=True)
        inside = rows < len(tokens.table)
        rows, masks, counts = rows[inside], masks[firsts[inside]], counts[inside]
        words, begins, ends = tokens.table[rows][:, [WORD, BEGIN, END]].T
        chosen = (counts == 1) & (words >= 0) & (begins < masks) & (ends - begins == self._lengths[words])
        return rows[chosen], (masks - begins)[chosen]


def _codes(words: Array) -> Array:
    return np.where(words >= 0, words + _FIRST_WORD, _UNLISTED)
