"""Finds the likeliest listed word, or run of words, that some sets of letters can spell."""

from math import log
from typing import NamedTuple

import numpy as np

from models.compiled import Array, step
from models.text.letters import DIGIT, LETTER, alikes_of, has_alikes, kind_of, letters_of
from models.text.tokens import BEGIN, END, WORD
from models.text.trie import ALPHABET, COST, COST_UNIT, LETTERS, SPELLS, child

LONGEST_WORD = 24
_STAR, _HASHTAG = b"*#"
_REPEAT, _SPARE = 1 << 30, 1 << 29  # in a set of letters: it repeats the one before, or is a mask that may hide none
_NONE = 1 << 40
_MOST_MASKS = 6
_REPEAT_PENALTY = round(log(30) * COST_UNIT)  # "offf" is "off", though "of" is commoner
_SPARE_PENALTY = round(log(200) * COST_UNIT)  # "f**ck" is no "flock", but nor is "c**n" a "can"
_SPACED_BONUS = round(log(10) * COST_UNIT)  # "a*r*e" is no "agree", but "m*r*n" is no "morn"
_RAREST = np.array([0, 40, 400, 8000, _NONE])  # by length: short leetspeak is believed only of common words
_RAREST_ALIKE, _MOST_ALIKE = 1500, 4
_ALIKE_PENALTY = round(log(250) * COST_UNIT)  # "b@tch" is no "batch", but "sh0t" is "shot"
WORD_COST, STRAY_COST = 2.3, 14.0
_RUN_TOGETHER_COST, _HASHTAG_COST = 2.1, 3.2  # the most that a split may cost, a letter
# In Scratch.state. No row before the first three is tried again, which keeps the time linear.
GLUED_UNTIL, SPACED_UNTIL, BROKEN_UNTIL, DISGUISES, MASKED_WORDS, PRICE, MASKED, BOLD, THICK = range(9)


class Scratch(NamedTuple):
    sets: Array  # the letters that each character of the word in hand may be
    places: Array  # where each of those stands in `chars`
    found: Array  # by length: the best word so far, and its cost
    stack: Array
    costs: Array  # of the best split of each tail of the word
    splits: Array  # that split's first word and its length
    state: Array  # of the post in hand; PRICE and MASKED tell of `one_word`'s last find


def new_scratch(room: int) -> Scratch:
    return Scratch(
        sets=np.empty(room, np.int64),
        places=np.empty(room, np.int64),
        found=np.empty((2 * LONGEST_WORD + 1, 2), np.int64),
        stack=np.empty((2 * LONGEST_WORD * (len(ALPHABET) + 1), 3), np.int64),
        costs=np.empty(room),
        splits=np.empty((room, 2), np.int64),
        state=np.empty(THICK + 1, np.int64),
    )


@step
def put(out: Array, count: int, word: int, begin: int, end: int) -> int:
    out[count, WORD], out[count, BEGIN], out[count, END] = word, begin, end
    return count + 1


@step
def rarity(word: int) -> float:
    return log(word + 1) if word >= 0 else STRAY_COST


@step
def _spell(trie: Array, scratch: Scratch, first: int, last: int, spare_penalty: int) -> int:
    """Fill `found` with the best word for each prefix of the sets first..last. Return the longest prefix tried."""
    sets, found, stack = scratch.sets, scratch.found, scratch.stack
    node = length = penalty = depth = 0
    longest = -1
    while True:
        if length > longest:
            found[length, 0], found[length, 1], longest = -1, _NONE, length
        if trie[node, SPELLS] >= 0 and trie[node, COST] + penalty < found[length, 1]:
            found[length, 0], found[length, 1] = trie[node, SPELLS], trie[node, COST] + penalty
        if first + length < last:
            if sets[first + length] & (_REPEAT | _SPARE):
                dropped = _REPEAT_PENALTY if sets[first + length] & _REPEAT else spare_penalty
                stack[depth, 0], stack[depth, 1], stack[depth, 2] = node, length + 1, penalty + dropped
                depth += 1
            choices = sets[first + length] & trie[node, LETTERS]
            while choices:
                below = child(trie, node, choices & -choices)
                stack[depth, 0], stack[depth, 1], stack[depth, 2] = below, length + 1, penalty
                depth, choices = depth + 1, choices & choices - 1
        if not depth:
            return longest
        depth -= 1
        node, length, penalty = stack[depth, 0], stack[depth, 1], stack[depth, 2]


@step
def one_word(chars: Array, begin: int, end: int, trie: Array, scratch: Scratch) -> int:
    """The word that these characters disguise, or -1."""
    word, least, state = -1, _NONE, scratch.state
    for alike in range(1 + has_alikes(chars, begin, end)):
        found, price, masked = _reading(chars, begin, end, trie, scratch, alike)
        if found >= 0 and price + alike * _ALIKE_PENALTY < least:
            word, least, state[PRICE], state[MASKED] = found, price, price, masked
            if state[BOLD]:
                break
    return word


@step
def _is_shown(char: int) -> bool:
    return kind_of(char) == LETTER and char != ord("x")


@step
def _reading(chars: Array, begin: int, end: int, trie: Array, scratch: Scratch, alike: int) -> tuple[int, int, bool]:
    """A word or -1, its cost, and whether it had masks. Only a bold reading takes digits alone for a word."""
    length = letters = digits = masks = spares = repeats = run = 0
    for at in range(begin, end):
        char = chars[at]
        masked, again = letters_of(char) == letters_of(_STAR), at > begin and chars[at - 1] == char
        repeated, spare = again and not masked, masked and not again and at > begin and chars[end - 1] != char
        run = run + 1 if repeated else 1
        if run <= (2 if kind_of(char) == LETTER else 3):  # "w111" needs all three
            scratch.sets[length] = letters_of(char) | alike * alikes_of(char) | _REPEAT * repeated | _SPARE * spare
            length += 1
        letters, repeats = letters + (kind_of(char) == LETTER), repeats + repeated
        digits, masks, spares = digits + (kind_of(char) == DIGIT), masks + masked, spares + spare
    plain = letters == end - begin
    if alike:  # a word that starts or ends with a mask is too easily another thing, such as "xviii"
        fits = end - begin - letters <= _MOST_ALIKE and _is_shown(chars[begin]) and _is_shown(chars[end - 1])
    else:
        fits = (repeats > 0 or not plain) and (letters > 0 or (scratch.state[BOLD] > 0 and not masks))
    fits = fits and masks <= _MOST_MASKS and length <= 2 * LONGEST_WORD
    penalty = -_SPACED_BONUS if spares == masks == letters - 1 > 1 and not scratch.state[THICK] else _SPARE_PENALTY
    if not fits or _spell(trie, scratch, np.int64(0), length, penalty) < length:
        return -1, 0, False
    word, price = scratch.found[length, 0], scratch.found[length, 1]
    if alike:
        symbols = end - begin > letters + digits  # "b2b" and "l8er" hide nothing, but "h$e" does
        rarest = _NONE if symbols and length > 4 else _RAREST_ALIKE * (length + symbols > 3)
        return word if word < rarest else -1, price, not plain
    spaced = price < (rarity(word) - 1) * COST_UNIT  # it took the bonus
    return word if plain or masks or word < _RAREST[min(length, 4)] else -1, price, masks > 0 and not spaced


@step
def split(length: int, most: float, trie: Array, scratch: Scratch, out: Array, count: int) -> int:
    """Add the likeliest run of words that the sets spell, unless it costs more than `most` a letter."""
    places, found, costs, splits = scratch.places, scratch.found, scratch.costs, scratch.splits
    costs[length] = 0
    for first in range(length - 1, -1, -1):
        costs[first], splits[first, 0], splits[first, 1] = costs[first + 1] + STRAY_COST, -1, 1
        for size in range(1, _spell(trie, scratch, first, length, np.int64(0)) + 1):
            if found[size, 0] >= 0:
                cost = costs[first + size] + found[size, 1] / COST_UNIT + WORD_COST
                if cost < costs[first]:
                    costs[first], splits[first, 0], splits[first, 1] = cost, found[size, 0], size
    first = 0 if costs[0] <= most * length else length
    while first < length:
        word, size = splits[first, 0], splits[first, 1]
        if word >= 0:
            count = put(out, count, word, places[first], places[first + size - 1] + 1)
        first += size
    return count


@step
def run_together(chars: Array, begin: int, end: int, trie: Array, scratch: Scratch, out: Array, count: int) -> int:
    """Split a hashtag, or words written with no spaces between."""
    hashtag = begin > 0 and chars[begin - 1] == _HASHTAG
    if end - begin < (5 if hashtag else 9):
        return count
    for at in range(begin, end):
        scratch.sets[at - begin], scratch.places[at - begin] = letters_of(chars[at]), at
    return split(end - begin, _HASHTAG_COST if hashtag else _RUN_TOGETHER_COST, trie, scratch, out, count)
