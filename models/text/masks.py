"""Reads a masked word by its neighbours: "wh*re" is "where" before "are", and the slur after "you"."""

from collections.abc import Sequence
from functools import cache, cached_property, lru_cache
from itertools import chain

import numpy as np

from models.compiled import Array, kernel
from models.text.letters import SYMBOL, hides, kind_of, letters_of
from models.text.neighbours import EDGE, Neighbours, codes
from models.text.repair import LAST_RESERVED, MANY_MASKS
from models.text.tokens import BEGIN, END, HASH, WORD, Tokens, code_points

_MOST_RIVALS = 16
_STAR, _HASHTAG = b"*#"
_VOWELS = [*b"aeiou"]
_CONSONANT_COST = 3.0  # of a mask on one, in a post that is masked throughout
_UNLIKE_COST = 4.0  # of taking a symbol for a mask, where the letter that it looks like makes a word too


class Unmasker:
    def __init__(self, words: Sequence[str], hashes: Array, neighbours: Neighbours) -> None:
        self._words, self._hashes, self._neighbours = words, hashes, neighbours
        self._chars, self._ends = code_points(words)
        self._lengths = np.diff(self._ends, prepend=0)
        self._spellings, self._rivals = cache(self._of_length), lru_cache(1 << 15)(self._fitting)

    def mend(self, tokens: Tokens, repaired: Array) -> None:
        """`repair` took the earliest word in the list, which favours rude ones. Its neighbours may overrule that."""
        table, places, alike = tokens.table, np.zeros_like(repaired), np.zeros_like(repaired)
        post = tokens.posts.searchsorted(repaired, "right")
        masks = np.zeros_like(tokens.posts)
        _find_masks(tokens.chars, table, repaired, post, self._chars, self._ends, masks, places, alike)
        # One symbol in a word may be a mask, though it looks like a letter: "c@nt" is not always "cant".
        spelled = (places == 0) & (np.bitwise_count(alike) == 1)
        places = np.where(spelled, alike, places)
        rows, post, spelled, places = (column[places > 0] for column in (repaired, post, spelled, places))
        if not len(rows):
            return
        before = np.where(rows == tokens.posts[post - 1], EDGE, codes(table[rows - 1, WORD]))
        after = np.where(rows + 1 == tokens.posts[post], EDGE, codes(table[(rows + 1) % len(table), WORD]))
        choices = list(map(self._rivals, table[rows, WORD].tolist(), places.tolist(), strict=True))
        sizes = np.fromiter(map(len, choices), np.int64, len(choices))
        words, owners = np.fromiter(chain.from_iterable(choices), np.int64), np.repeat(np.arange(len(rows)), sizes)
        # Whoever masks several polite words masks everything, and a mask is then little sign of a rude one.
        polite = (self._ranks[table[rows, WORD]] < 2 * table[rows, WORD]) & ~spelled
        throughout = np.bincount(post, polite)[post] >= MANY_MASKS
        costs = self._costs(words, places[owners], throughout[owners])
        costs += _UNLIKE_COST * (spelled[owners] & (words != table[rows[owners], WORD]))
        affinity = self._neighbours.affinity
        costs -= affinity(before[owners], codes(words)) + affinity(codes(words), after[owners])
        best = words[np.lexsort((costs, owners))[sizes.cumsum() - sizes]]
        table[rows, WORD], table[rows, HASH] = best, self._hashes[best]

    def _costs(self, words: Array, places: Array, throughout: Array) -> Array:
        """How unlikely each word is to be masked in these places."""
        listed, used = np.log(words + 1), np.log(self._ranks[words] + 1)
        # More masks, most of all in a row, give the list's order more say: nobody writes "f***ing" for "feeling".
        say = np.bitwise_count(places) + np.bitwise_count(places & places >> 1)
        consonants = np.bitwise_count(places & self._consonants[words])
        throughout = throughout & (places & places >> 1 & places >> 2 == 0)  # three in a row are not vowels
        return np.where(throughout, (listed + used) / 2 + _CONSONANT_COST * consonants, listed * say)

    @cached_property
    def _ranks(self) -> Array:
        """The place that each word would have in the list by its use alone."""
        return (-self._neighbours.shares()).argsort(kind="stable").argsort()

    @cached_property
    def _consonants(self) -> Array:
        """Their places in each word, as bits."""
        starts = self._ends - self._lengths
        places = np.arange(len(self._chars)) - np.repeat(starts, self._lengths)
        return np.add.reduceat(np.isin(self._chars, _VOWELS, invert=True) << places, starts)

    def _of_length(self, length: int) -> tuple[Array, Array]:
        """The words of this length, and their letters as columns."""
        numbers = np.flatnonzero(self._lengths == length)
        numbers = numbers[numbers > LAST_RESERVED]
        spellings = np.array([self._words[number] for number in numbers.tolist()])
        return numbers, spellings.view(np.uint32).reshape(-1, length).T.copy()

    def _fitting(self, word: int, places: int) -> list[int]:
        """The first words in the list that differ from this one only in these places."""
        numbers, letters = self._spellings(len(self._words[word]))
        shown = letters[[at for at in range(len(letters)) if not places >> at & 1]]
        return numbers[(shown == shown[:, numbers.searchsorted([word])]).all(axis=0)][:_MOST_RIVALS].tolist()


@kernel
def _find_masks(
    chars: Array,
    table: Array,
    rows: Array,
    posts: Array,
    word_chars: Array,
    word_ends: Array,
    masks: Array,
    places: Array,
    alike: Array,
) -> None:
    """Set a bit for each mask, in those of these rows that are masked letter for letter, and in `alike` for each
    symbol inside one that looks like its letter.

    A symbol that is a mask once in a post is one throughout: after "y@u", "c@nt" need not be "cant". So the first pass
    notes such symbols in `masks`, by the letters that they look like.
    """
    for _ in range(2):
        for number, row in enumerate(rows):
            word, begin, end = table[row, WORD], table[row, BEGIN], table[row, END]
            if word > LAST_RESERVED and end - begin == word_ends[word] - word_ends[word - 1]:
                for at in range(begin, end):
                    looks = letters_of(chars[at]) * (
                        kind_of(chars[at]) == SYMBOL and chars[at] not in (_STAR, _HASHTAG)
                    )
                    if hides(chars[at], word_chars[word_ends[word] - end + at]) or looks & masks[posts[number]]:
                        places[number] |= 1 << at - begin
                        masks[posts[number]] |= looks
                    elif looks and begin < at < end - 1:
                        alike[number] |= 1 << at - begin
