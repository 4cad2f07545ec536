"""Reads a word with one masked letter by its neighbours: "wh*re" is "where" before "are", and the slur after "you"."""

from collections.abc import Sequence
from functools import cached_property
from itertools import chain
from string import ascii_lowercase

import numpy as np

from models.compiled import Array
from models.text.neighbours import EDGE, Neighbours, codes
from models.text.repair import LAST_RESERVED
from models.text.tokens import BEGIN, END, HASH, WORD, Tokens

_STAR, _HASHTAG = b"*#"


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
        table, beside = tokens.table, codes(tokens.table[:, WORD])
        before = np.where(np.isin(rows, tokens.posts), EDGE, beside[rows - 1])
        after = np.where(np.isin(rows + 1, tokens.posts), EDGE, beside.take(rows + 1, mode="clip"))
        choices = list(map(self.__getitem__, zip(table[rows, WORD].tolist(), places.tolist(), strict=True)))
        sizes = np.fromiter(map(len, choices), np.int64, len(choices))
        words, owners = np.fromiter(chain.from_iterable(choices), np.int64), np.repeat(np.arange(len(rows)), sizes)
        affinity = self._neighbours.affinity
        costs = np.log(words + 1) - affinity(before[owners], codes(words)) - affinity(codes(words), after[owners])
        best = words[np.lexsort((costs, owners))[sizes.cumsum() - sizes]]
        table[rows, WORD], table[rows, HASH] = best, self._hashes[best]

    def _masked(self, tokens: Tokens) -> tuple[Array, Array]:
        """The rows of the words that are written letter for letter with one mask, and the mask's place in each."""
        masks = np.flatnonzero((tokens.chars == _STAR) | (tokens.chars == _HASHTAG))
        rows = np.unique(np.searchsorted(tokens.table[:, END], masks, "right"))
        rows = rows[rows < len(tokens.table)]
        words, begins, ends = tokens.table[rows][:, [WORD, BEGIN, END]].T
        first, after = np.searchsorted(masks, [begins + 1, ends])  # no word starts with a mask, but "*" is a token
        chosen = (after - first == 1) & (words >= 0) & (ends - begins == self._lengths[words])
        return rows[chosen], masks[first[chosen]] - begins[chosen]
