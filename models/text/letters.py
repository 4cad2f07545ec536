"""The letters that a disguised character may stand for: `1` for i or l, `*` for any. A set of letters is a bit mask."""

import numpy as np

from models.compiled import Array, step
from models.text.trie import ALPHABET

_LEET = {"0": "o", "1": "il", "2": "z", "3": "e", "4": "a", "5": "s", "6": "bg", "7": "t", "8": "b", "9": "g"}
_SYMBOLS = {"@": "a", "$": "s", "!": "il", "|": "il", "+": "t", "*": ALPHABET[:26], "#": ALPHABET[:26]}
_BREAKS = dict.fromkeys(".-_,/~%&?^=", ALPHABET[:26])  # inside a word, these may hide a letter
_STANDS_FOR = {letter: letter for letter in ALPHABET} | _LEET | _SYMBOLS | _BREAKS
_PAST_ASCII = chr(128)
# Tried last, as for "ugIy", "fxck", "st@pid" or "c£nt".
_ALIKE = {"i": "l", "l": "i", "v": "u"} | dict.fromkeys(["x", *_LEET], "aeiou")
_ALIKE |= dict.fromkeys([*_SYMBOLS, _PAST_ASCII], ALPHABET[:26])
_LETTER_SETS, _ALIKE_SETS = (
    np.array([sum(1 << ALPHABET.index(c) for c in readings.get(chr(n), "")) for n in range(129)])
    for readings in (_STANDS_FOR, _ALIKE)
)
OTHER, LETTER, DIGIT, SYMBOL, BREAK = range(5)
_GROUPS = {LETTER: ALPHABET[:26], DIGIT: "".join(_LEET), SYMBOL: "".join(_SYMBOLS), BREAK: "".join(_BREAKS)}
_CLASSES = np.array([next((kind for kind, group in _GROUPS.items() if chr(n) in group), OTHER) for n in range(129)])


@step
def kind_of(char: int) -> int:
    return _CLASSES[char if char < 128 else 128]


@step
def letters_of(char: int) -> int:
    return _LETTER_SETS[char if char < 128 else 128]


@step
def alikes_of(char: int) -> int:
    return _ALIKE_SETS[char if char < 128 else 128]


@step
def hides(char: int, letter: int) -> bool:
    """Whether it is a mask on this letter, and no way of writing it."""
    if char == letter or kind_of(char) == LETTER:
        return False
    return letters_of(char) == letters_of(ord("*")) or not letters_of(char) & letters_of(letter)


@step
def has_alikes(chars: Array, begin: int, end: int) -> bool:
    alikes = 0
    for at in range(begin, end):
        alikes |= alikes_of(chars[at])
    return alikes != 0


@step
def is_mark(char: int) -> bool:
    return kind_of(char) >= SYMBOL or char == ord("'")


@step
def may_mask(char: int) -> bool:
    return kind_of(char) >= SYMBOL or char >= 128


@step
def breaks(chars: Array, at: int) -> bool:
    """Whether a word may go on past this mark. A row of dots is a pause."""
    if not may_mask(chars[at]):
        return False
    return kind_of(chars[at + 1]) == LETTER or (may_mask(chars[at + 1]) and chars[at] != ord("."))
