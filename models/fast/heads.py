"""The fast heads' weights, and the sums that serve them."""

from collections.abc import Sequence
from math import log, sqrt
from typing import NamedTuple

import numpy as np

from models.compiled import Array, kernel, step
from models.fast.features import LENGTH_OFFSET, PAIRS, Featuriser, Pieces
from models.text.folder import Folder
from models.text.tokens import Tokens

# The heads' columns. Only the first PAIRED read pairs, which keeps that larger table small enough to stay in cache.
BULLYING, URGENT, EMOTION, CATEGORY, SEVERITY = 0, 1, slice(2, 7), slice(7, 12), slice(12, 15)
COLUMNS, PAIRED = 16, 2

# A long post is also read in windows of whole sentences, or of slices of a sentence that runs on.
_SHORTEST_WINDOWED = 16  # tokens
_RUN_ON, _SLICE = 24, 4
_MOST_SEGMENTS = 6
# The more windows a post has, the likelier one looks bad by chance, so each must beat the whole post by this much.
_WINDOW_PENALTY, _PENALTY_GROWTH = 0.3, 0.15


class Weights(NamedTuple):
    pieces: Array  # int8 (piece buckets, COLUMNS)
    pairs: Array  # int8 (pair buckets, PAIRED)
    piece_scales: Array  # float32: what 1 is worth in each column
    pair_scales: Array
    biases: Array


class Reading(NamedTuple):
    """What the heads make of a batch. Logits are (COLUMNS, posts)."""

    tokens: Tokens
    whole: Array  # logits of each whole post
    worst: Array  # logits of its worst window, which for most posts is the whole
    windows: Array  # that window's first token, and the one after its last
    blame: Array  # each token's share of the bullying sum
    peak: Array  # the largest share in each worst window


class Heads:
    def __init__(self, folder: Folder, weights: Weights) -> None:
        self.folder, self.weights = folder, weights
        self._featurise = Featuriser(folder)
        self._listed = self._word_sums(self._featurise.listed)

    def read(self, texts: Sequence[str]) -> Reading:
        tokens, words, unlisted, pairs, stops = self._featurise(texts)
        weights, count = self.weights, len(texts)
        paired = np.empty((len(words), PAIRED), np.float32)
        _sum_pairs(pairs, weights.pairs, weights.pair_scales, paired)
        sums = self._listed, self._word_sums(unlisted)
        logits, windows = np.empty((2, count, COLUMNS), np.float32), np.empty((count, 2), np.int64)
        blame, peak = np.empty(len(words), np.float32), np.empty(count, np.float32)
        cuts, totals = np.empty(len(words) + 1, np.int64), np.empty(len(words) + 1)
        _read(tokens.posts, words, stops, *sums, paired, weights.biases, cuts, totals, logits, windows, blame, peak)
        return Reading(tokens, logits[0].T, logits[1].T, windows, blame, peak)

    def _word_sums(self, pieces: Pieces) -> Array:
        sums = np.zeros((len(pieces.starts) - 1, COLUMNS), np.float32)
        _sum_pieces(*pieces, self.weights.pieces, self.weights.piece_scales, sums)
        return sums


@kernel
def _sum_pieces(starts: Array, buckets: Array, weights: Array, scales: Array, sums: Array) -> None:
    """A word counts once, and its runs of letters together count about as much."""
    for word in range(len(sums)):
        first, last = starts[word], starts[word + 1]
        for piece in range(first + 1, last):
            bucket = np.uint32(buckets[piece])
            for column in range(sums.shape[1]):
                sums[word, column] += np.float32(weights[bucket, column])
        share = np.float32(1 / sqrt(max(1, last - first - 1)))
        for column in range(sums.shape[1]):
            sums[word, column] = (sums[word, column] * share + weights[buckets[first], column]) * scales[column]


@kernel
def _sum_pairs(pairs: Array, weights: Array, scales: Array, paired: Array) -> None:
    for token in range(len(pairs)):
        for column in range(PAIRED):
            total = 0
            for pair in range(PAIRS):
                total += weights[np.uint32(pairs[token, pair]), column]
            paired[token, column] = np.float32(total) * scales[column]


@step
def _logits(
    first: int, last: int, words: Array, listed: Array, unlisted: Array, paired: Array, biases: Array, out: Array
) -> None:
    for column in range(len(out)):
        out[column] = 0
    bullying = urgent = np.float32(0)
    for token in range(np.uint64(first), np.uint64(last)):
        word = np.uint32(words[token])
        sums = listed[word] if word < len(listed) else unlisted[word - len(listed)]
        for column in range(len(out)):
            out[column] += sums[column]
        bullying, urgent = bullying + paired[token, BULLYING], urgent + paired[token, URGENT]
    out[BULLYING] += bullying
    out[URGENT] += urgent
    scale = np.float32(1 / sqrt(last - first + LENGTH_OFFSET))
    for column in range(len(out)):
        out[column] = out[column] * scale + biases[column]


@step
def _worst_window(
    first: int, last: int, stops: Array, blame: Array, cuts: Array, totals: Array
) -> tuple[int, int, float]:
    """The window's tokens, and the penalty that it paid."""
    cuts[0], totals[0] = first, 0.0
    count, start = 1, first
    for token in range(first, last):
        if stops[token] or token == last - 1:
            size = _SLICE if token - start >= _RUN_ON else _RUN_ON
            for cut in range(start, token + 1, size):
                cuts[count], totals[count] = min(cut + size, token + 1), totals[count - 1]
                for inside in range(cut, cuts[count]):
                    totals[count] += blame[inside]
                count += 1
            start = token + 1
    penalty = _WINDOW_PENALTY + _PENALTY_GROWTH * log(count - 1)
    best, window = totals[count - 1] / sqrt(last - first + LENGTH_OFFSET), (first, last, 0.0)
    for low in range(count - 1):
        for high in range(low + 1, min(low + _MOST_SEGMENTS + 1, count)):
            value = (totals[high] - totals[low]) / sqrt(cuts[high] - cuts[low] + LENGTH_OFFSET) - penalty
            if value > best and value > 0:
                best, window = value, (cuts[low], cuts[high], penalty)
    return window


@kernel
def _read(
    posts: Array,
    words: Array,
    stops: Array,
    listed: Array,
    unlisted: Array,
    paired: Array,
    biases: Array,
    cuts: Array,
    totals: Array,
    logits: Array,
    windows: Array,
    blame: Array,
    peak: Array,
) -> None:
    for token in range(len(words)):
        word = np.uint32(words[token])
        alone = listed[word, BULLYING] if word < len(listed) else unlisted[word - len(listed), BULLYING]
        blame[token] = alone + paired[token, BULLYING]
    for post in range(len(posts) - 1):
        first, last, penalty = posts[post], posts[post + 1], 0.0
        _logits(first, last, words, listed, unlisted, paired, biases, logits[0, post])
        if last - first >= _SHORTEST_WINDOWED:
            first, last, penalty = _worst_window(first, last, stops, blame, cuts, totals)
        if penalty:
            _logits(first, last, words, listed, unlisted, paired, biases, logits[1, post])
            logits[1, post, BULLYING] -= penalty
        else:
            for column in range(logits.shape[2]):
                logits[1, post, column] = logits[0, post, column]
        windows[post, 0], windows[post, 1] = first, last
        highest = np.float32(0)
        for token in range(first, last):
            highest = max(highest, blame[token])
        peak[post] = highest
