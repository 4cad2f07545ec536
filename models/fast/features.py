"""The one feature pass, for training and serving alike: tokens become hashed pieces and pairs.

A word's pieces (itself and its runs of 3 to 5 letters) depend on the word alone, so those of the word list are
worked out once. Its pairs tie it to what came before.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from models.compiled import Array, kernel, step
from models.text.folder import Folder
from models.text.tokens import BEGIN, END, HASH, UNKNOWN_MARK, WORD, Tokens

PIECE_BITS, PAIR_BITS = 18, 20
PAIRS = 3  # a token: with the token before, with the one before that, and with whom the sentence speaks of
LENGTH_OFFSET = 4  # a post's sums are divided by the square root of its tokens plus this

_MOST_LETTERS = 20  # of a word that are cut into pieces
_MOST_PIECES = 1 + 3 * (_MOST_LETTERS + 2)
_GOLDEN = 0x9E3779B97F4A7C15 - (1 << 64)
_EDGE = 1  # stands before and after a word
_NEWLINE = ord("\n")

_STOP, _NEGATION, _SELF, _READER, _OTHERS, _GROUP = range(1, 7)
_CUES = {
    _STOP: ". ? ! ;",
    _NEGATION: "not no never don't dont doesn't isn't aren't ain't aint wasn't won't wouldn't shouldn't can't nobody",
    _SELF: "i i'm im i've i'd me my myself we our",
    _READER: "you u your ur you're youre you'll you've you'd yourself ya yall y'all",
    _OTHERS: "he she he's she's hes shes him her his they they're them their",
    _GROUP: "women woman girls men gay gays lesbian lesbians trans muslim muslims jew jews black blacks whites asians "
    "mexicans immigrant immigrants refugees migrants disabled christians",
}
_PERSON_REACH, _NEGATION_REACH = 8, 4  # tokens


class Pieces(NamedTuple):
    """Word n has the buckets from starts[n] up to starts[n + 1]; the first is for the whole word."""

    starts: Array
    buckets: Array


class Features(NamedTuple):
    tokens: Tokens
    words: Array  # each token's place in the word list, or past its end for the words of `unlisted`
    unlisted: Pieces
    pairs: Array  # (tokens, PAIRS) buckets
    stops: Array  # true for a token that ends a sentence


class Featuriser:
    def __init__(self, folder: Folder) -> None:
        self.folder = folder
        self.listed = _pieces(folder.chars, np.append(0, folder.ends[:-1]), folder.ends, folder.index.hashes)
        self._cues = np.zeros(len(folder.words), np.uint8)
        for cue, words in _CUES.items():
            places = folder.tokens(words.split()).table[:, WORD]
            self._cues[places[places >= 0]] = cue

    def __call__(self, texts: Sequence[str]) -> Features:
        tokens = self.folder.tokens(texts)
        count = len(tokens.table)
        words, pairs, stops = np.empty(count, np.int32), np.empty((count, PAIRS), np.int32), np.empty(count, np.bool_)
        unlisted = np.empty((3, count), np.int64)
        found = _pair(tokens.chars, tokens.table, tokens.posts, self._cues, words, pairs, stops, unlisted)
        return Features(tokens, words, _pieces(tokens.chars, *unlisted[:, :found]), pairs, stops)


def _pieces(chars: Array, begins: Array, ends: Array, hashes: Array) -> Pieces:
    room = min(len(ends) * _MOST_PIECES, 3 * len(chars) + len(ends))
    starts, buckets = np.zeros(len(ends) + 1, np.int32), np.empty(room, np.int32)
    _cut_pieces(chars, begins, ends, hashes, starts, buckets)
    return Pieces(starts, buckets[: starts[-1]])


@step
def _bucket(value: int, bits: int) -> int:
    return (value ^ value >> 29) * _GOLDEN >> 64 - bits & (1 << bits) - 1


@kernel
def _cut_pieces(chars: Array, begins: Array, ends: Array, hashes: Array, starts: Array, buckets: Array) -> None:
    used = 0
    for word in range(len(ends)):
        buckets[used] = _bucket(hashes[word], PIECE_BITS)
        used += 1
        begin, end = begins[word], min(ends[word], begins[word] + _MOST_LETTERS)
        recent, seen = _EDGE, 1  # the last five characters, 12 bits each
        for at in range(begin, end + 1 if end > begin + 1 else begin):
            if begin + 1 < at < end and chars[at] == chars[at - 1] == chars[at - 2]:
                continue
            recent, seen = recent << 12 | (chars[at] & 0xFFF if at < end else _EDGE), seen + 1
            for size in range(3, min(seen, 5) + 1):
                buckets[used] = _bucket(recent & (1 << 12 * size) - 1, PIECE_BITS)
                used += 1
        starts[word + 1] = used


@kernel
def _pair(
    chars: Array, table: Array, posts: Array, cues: Array, words: Array, pairs: Array, stops: Array, unlisted: Array
) -> int:
    found = 0
    for post in range(len(posts) - 1):
        previous = earlier = person = 0
        person_until = negated_until = -1
        for row in range(np.uint64(posts[post]), np.uint64(posts[post + 1])):
            word, hashed, at = table[row, WORD], table[row, HASH], np.int64(row).item()
            cue = cues[word] if word >= 0 else 0
            if word < 0:
                end = table[row, BEGIN] + 1 if word == UNKNOWN_MARK else table[row, END]
                unlisted[0, found], unlisted[1, found], unlisted[2, found] = table[row, BEGIN], end, hashed
                word, found = len(cues) + found, found + 1
            words[row] = word
            setting = 2 * person * (at <= person_until) + (at <= negated_until)
            pairs[row, 0] = _bucket(hashed + 3 * previous + 16, PAIR_BITS)
            pairs[row, 1] = _bucket(hashed + 5 * earlier + 17, PAIR_BITS)
            pairs[row, 2] = _bucket(hashed + setting, PAIR_BITS)
            stop = (cue == _STOP) | (chars[table[row, END]] == _NEWLINE)
            stops[row] = stop
            person = cue if cue > _NEGATION else person
            person_until = -1 if stop else at + _PERSON_REACH if cue > _NEGATION else person_until
            negated_until = -1 if stop else at + _NEGATION_REACH if cue == _NEGATION else negated_until
            previous, earlier = 0 if stop else hashed, 0 if stop else previous
    return found
