"""Mends an unlisted word that has two letters swapped or a vowel left out, as in "stpuid" or "usless"."""

import numpy as np

from models.compiled import Array, step
from models.text.letters import LETTER, kind_of, letters_of
from models.text.trie import ALPHABET, LETTERS, SPELLS, child

_VOWELS = sum(1 << ALPHABET.index(vowel) for vowel in "aeiou")
# The last place in the list that is believed, by length: many short names lie one slip from a word, as "HMO" does.
_RAREST = np.array([0, 0, 0, 30, 300, 800, 5000])


@step
def _down(trie: Array, node: int, char: int) -> int:
    """The node after this character, or -1, as it is after -1."""
    if node < 0 or kind_of(char) != LETTER or not trie[node, LETTERS] & letters_of(char):
        return -1
    return child(trie, node, letters_of(char))


@step
def _better(trie: Array, node: int, chars: Array, begin: int, end: int, rarest: int, best: int) -> int:
    """The word that these characters finish from this node, if it is common enough and beats `best`; or else `best`."""
    while node >= 0 and begin < end:
        node, begin = _down(trie, node, chars[begin]), begin + 1
    word = trie[node, SPELLS] if node >= 0 else -1
    return word if 0 <= word < rarest and not 0 <= best < word else best


@step
def misspelled(chars: Array, begin: int, end: int, trie: Array) -> int:
    """The likeliest word that is one slip away, or -1. Its first letter is taken to be right."""
    node, best, rarest = np.int64(0), np.int64(-1), _RAREST[min(end - begin, len(_RAREST) - 1)]
    for at in range(begin + 1, end):
        node = _down(trie, node, chars[at - 1])
        if node < 0:
            break
        if at + 1 < end:
            # A swap inside a word seldom makes another real one, however short.
            swapped = _down(trie, _down(trie, node, chars[at + 1]), chars[at])
            best = _better(trie, swapped, chars, at + 2, end, _RAREST[-1] if at + 2 < end else rarest, best)
        vowels = trie[node, LETTERS] & _VOWELS
        while vowels:
            best = _better(trie, child(trie, node, vowels & -vowels), chars, at, end, rarest, best)
            vowels &= vowels - 1
    return int(best)
