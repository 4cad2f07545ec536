"""Cuts a batch of texts into words and marks, and looks each up in the word list."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from models.compiled import Array, kernel, step
from models.text.characters import ALPHANUMERIC, INVISIBLE, KIND_SHIFT, MARK, READINGS, SECOND_SHIFT, SPACE, meet

WORD, BEGIN, END, HASH = range(4)  # the columns of Tokens.table
UNKNOWN_WORD, UNKNOWN_MARK = -1, -2  # in the WORD column, for what the word list lacks
_APOSTROPHE, _BLANK = b"' "
_SLOTS = 1 << 17
_HASH_SEED, _HASH_PRIME = 0x2545F4914F6CDD1D, 0x100000001B3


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
def _slot(slots: Array, hashes: Array, hashed: int) -> int:
    """The slot that holds this hash, or the free one where it belongs."""
    slot = (hashed ^ hashed >> 32) & len(slots) - 1
    while slots[slot] >= 0 and hashes[slots[slot]] != hashed:
        slot = slot + 1 & len(slots) - 1
    return slot


@kernel
def _index(chars: Array, ends: Array, slots: Array, hashes: Array) -> None:
    begin = 0
    for word in range(len(ends)):
        hashed = _HASH_SEED
        for at in range(begin, ends[word]):
            hashed = _mix(hashed, chars[at])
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
    used = count = first = 0
    for post in range(len(ends)):
        last = ends[post]
        begin, hashed = used, _HASH_SEED  # of the word being read
        for at in range(first, last + 1):
            reading = readings[codes[np.uint64(at)]] if at < last else SPACE << KIND_SHIFT | _BLANK
            kind, char = reading >> KIND_SHIFT, reading & (1 << SECOND_SHIFT) - 1
            if kind == 0:
                return -1
            if kind == INVISIBLE:
                continue
            chars[np.uint64(used)], origins[np.uint64(used)] = char, at - first
            used += 1
            if kind == ALPHANUMERIC or (char == _APOSTROPHE and used - 1 > begin):
                hashed = _mix(hashed, char)
                second = reading >> SECOND_SHIFT & 0x7F
                if second:
                    chars[used], origins[used] = second, at - first
                    used, hashed = used + 1, _mix(hashed, second)
                continue
            end = used - 1
            if end > begin:
                if chars[end - 1] == _APOSTROPHE:  # a closing quote, after all
                    while chars[end - 1] == _APOSTROPHE:
                        end -= 1
                    hashed = _HASH_SEED
                    for letter in range(begin, end):
                        hashed = _mix(hashed, chars[letter])
                table[count, WORD], table[count, BEGIN], table[count, END] = UNKNOWN_WORD, begin, end
                table[count, HASH] = hashed
                count += 1
            if kind == MARK:
                table[count, WORD], table[count, BEGIN], table[count, END] = UNKNOWN_MARK, used - 1, used
                table[count, HASH] = _mix(_HASH_SEED, char)
                count += 1
            begin, hashed = used, _HASH_SEED
        posts[post + 1], first = count, last
    # Apart from the loop above, the look-ups wait for memory side by side.
    for row in range(count):
        word = slots[_slot(slots, hashes, table[row, HASH])]
        table[row, WORD] = word if word >= 0 else table[row, WORD]
    return used
