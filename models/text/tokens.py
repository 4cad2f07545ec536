"""Cuts a batch of texts into words and marks, and looks each up in the word list."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from models.compiled import Array, kernel, step
from models.text.characters import ALPHANUMERIC, INVISIBLE, KIND_SHIFT, MARK, READINGS, SECOND_SHIFT, SPACE, meet

WORD, BEGIN, END, HASH = range(4)  # the columns of Tokens.table
UNKNOWN_WORD, UNKNOWN_MARK = -1, -2  # in the WORD column, for what the word list lacks
_APOSTROPHE, _BLANK, _A = b"' a"
_FLAG_A = 0x1F1E6  # two of these letters make a country's flag, but one alone shows as a letter
_END_OF_POST, _PLAIN_LETTER = SPACE << KIND_SHIFT | _BLANK, ALPHANUMERIC << KIND_SHIFT - SECOND_SHIFT
_CHAR = (1 << SECOND_SHIFT) - 1
_SLOTS = 1 << 17
_HASH_PRIME = 0x2545F4914F6CDD1D


class Tokens(NamedTuple):
    chars: Array  # the plain characters of every post, each post followed by a space
    origins: Array  # where each of `chars` stands in its post's text
    table: Array  # a row a token: its place in the word list, its range in `chars`, and its hash
    posts: Array  # post n has the rows from posts[n] up to posts[n + 1]

    def ranges(self, rows: Array | slice) -> Array:
        """The start and end of these tokens in their posts' texts, with any accents on the last letter."""
        begins, ends = self.table[rows, BEGIN], self.table[rows, END]
        return np.stack([self.origins[begins], np.maximum(self.origins[ends], self.origins[ends - 1] + 1)], axis=-1)


class WordIndex(NamedTuple):
    """A hash table from a word to its place in the list."""

    slots: Array
    hashes: Array


def code_points(texts: Sequence[str]) -> tuple[Array, Array]:
    """The texts end to end, and where each one ends."""
    codes = np.frombuffer("".join(texts).encode("utf-32-le", "surrogatepass"), np.uint32)
    return codes, np.fromiter(map(len, texts), np.int64, len(texts)).cumsum()


def index_words(chars: Array, ends: Array) -> WordIndex:
    index = WordIndex(np.full(max(_SLOTS, 2 << len(ends).bit_length()), -1, np.int32), np.empty(len(ends), np.int64))
    _index(chars, ends, *index)
    return index


def tokenise(texts: Sequence[str], index: WordIndex) -> Tokens:
    codes, ends = code_points(texts)
    room = 2 * len(codes) + len(ends)  # a ligature is two letters
    chars, origins = np.empty(room, np.uint32), np.empty(room, np.int32)
    table, posts = np.empty((len(codes), 4), np.int64), np.zeros(len(ends) + 1, np.int64)
    while (used := _cut(codes, ends, READINGS, *index, chars, origins, table, posts)) < 0:
        meet(codes)
    return Tokens(chars[:used], origins[:used], table[: posts[-1]], posts)


@step
def _mix(hashed: int, char: int) -> int:
    return (hashed ^ char) * _HASH_PRIME


@step
def _hash(chars: Array, begin: int, end: int) -> int:
    hashed = 0
    for at in range(begin, end):
        hashed = _mix(hashed, chars[at])
    return hashed


@step
def _slot(slots: Array, hashes: Array, hashed: int) -> int:
    """The slot that holds this hash, or the free one where it belongs."""
    slot = (hashed ^ hashed >> 32) & len(slots) - 1
    while slots[slot] >= 0 and hashes[slots[slot]] != hashed:
        slot = slot + 1 & len(slots) - 1
    return slot


@step
def _put(table: Array, row: Any, word: int, begin: Any, end: Any, hashed: int) -> Any:
    table[row, WORD], table[row, BEGIN], table[row, END], table[row, HASH] = word, begin, end, hashed
    return row + np.uint64(1)


@step
def _is_half_a_flag(code: int) -> bool:
    return _FLAG_A <= code < _FLAG_A + 26


@step
def _in_a_flag(codes: Array, at: Any, first: Any, last: Any) -> bool:
    one = np.uint64(1)
    return (at > first and _is_half_a_flag(codes[at - one])) or (at + one < last and _is_half_a_flag(codes[at + one]))


@kernel
def _index(chars: Array, ends: Array, slots: Array, hashes: Array) -> None:
    begin = np.int64(0)
    for word in range(len(ends)):
        hashed = _hash(chars, begin, ends[word])
        slots[_slot(slots, hashes, hashed)], hashes[word], begin = word, hashed, ends[word]


@kernel
def _cut(
    codes: Array,
    ends: Array,
    readings: Array,
    slots: Array,
    hashes: Array,
    chars: Array,
    origins: Array,
    table: Array,
    posts: Array,
) -> int:
    """Return how many of `chars` were filled, or -1 on meeting a character that has no reading yet."""
    one = np.uint64(1)  # unsigned indexes spare a check for negative ones
    used = count = at = np.uint64(0)
    for post in range(len(ends)):
        first, last = at, np.uint64(ends[post])
        begin, hashed = used, 0  # of the word being read
        while True:
            reading = _END_OF_POST
            while at < last:  # most characters are plain letters, and need only this
                reading = readings[codes[at]]
                if reading >> SECOND_SHIFT != _PLAIN_LETTER:
                    break
                chars[used], origins[used], hashed = reading & _CHAR, at - first, _mix(hashed, reading & _CHAR)
                at, used, reading = at + one, used + one, _END_OF_POST
            kind, char = reading >> KIND_SHIFT, reading & _CHAR
            if _is_half_a_flag(char) and not _in_a_flag(codes, at, first, last):
                chars[used], origins[used] = char - _FLAG_A + _A, at - first
                at, used, hashed = at + one, used + one, _mix(hashed, char - _FLAG_A + _A)
                continue
            chars[used], origins[used] = char, at - first
            if kind == SPACE or (kind == MARK and (char != _APOSTROPHE or used == begin)):
                if used > begin:
                    count = _put(table, count, UNKNOWN_WORD, begin, used, hashed)
                if kind == MARK:
                    count = _put(table, count, UNKNOWN_MARK, used, used + one, _mix(0, char))
                begin, hashed = used + one, 0
            elif kind == MARK:  # an apostrophe in a word
                hashed = _mix(hashed, char)
            elif kind == ALPHANUMERIC:  # a ligature
                used, second = used + one, reading >> SECOND_SHIFT & 0x7F
                chars[used], origins[used], hashed = second, at - first, _mix(_mix(hashed, char), second)
            elif kind != INVISIBLE:
                return -1
            used += np.uint64(kind != INVISIBLE)
            if at == last:
                break
            at += one
        posts[post + 1] = count
    # Apart from the loop above, the look-ups wait for memory side by side.
    for token in range(count):
        if chars[table[token, END] - 1] == _APOSTROPHE and table[token, WORD] == UNKNOWN_WORD:  # a closing quote
            while chars[table[token, END] - 1] == _APOSTROPHE:
                table[token, END] -= 1
            table[token, HASH] = _hash(chars, table[token, BEGIN], table[token, END])
        word = slots[_slot(slots, hashes, table[token, HASH])]
        table[token, WORD] = word if word >= 0 else table[token, WORD]
    return np.int64(used).item()
