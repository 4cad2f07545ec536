"""Mends an unlisted word that has two letters swapped or a vowel left out, as in "stpuid" or "btch"."""

import numpy as np

from models.compiled import Array, step
from models.text.letters import LETTER, kind_of, letters_of
from models.text.spelling import LONGEST_WORD, Scratch, spelled
from models.text.trie import ALPHABET

_VOWELS = sum(1 << ALPHABET.index(vowel) for vowel in "aeiou")
# The last place in the list that is believed, by length: many short names lie one slip from a word, as "HMO" does.
_RAREST = np.array([0, 0, 0, 30, 300, 800, 5000])
_LONG = len(_RAREST) - 1


@step
def misspelled(chars: Array, begin: int, end: int, trie: Array, scratch: Scratch) -> int:
    """The likeliest word that is one slip away, or -1. Its first letter is taken to be right."""
    size, sets, best = end - begin, scratch.sets, -1
    for at in range(begin, end):
        if kind_of(chars[at]) != LETTER or size > LONGEST_WORD:
            return -1
    for gap in range(2):
        for slip in range(1, size - 1 + gap):
            for at in range(size):
                sets[at + gap * (at >= slip)] = letters_of(chars[begin + at])
            if gap:
                sets[slip] = _VOWELS
            else:
                sets[slip], sets[slip + 1] = sets[slip + 1], sets[slip]
            word = spelled(trie, scratch, size + gap, np.int64(0))
            inner_swap = not gap and slip < size - 2  # this seldom makes another real word, however short
            if 0 <= word < _RAREST[_LONG if inner_swap else min(size, _LONG)] and not 0 <= best < word:
                best = word
    return best
