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
BULLYING, URGENT, EMOTION, CATEGORY, SEVERITY, PUBLIC = 0, 1, slice(2, 7), slice(7, 12), slice(12, 15), 15
COLUMNS, PAIRED = 16, 2

# A post is also read in windows, so that harmless text cannot dilute an attack. A window is a run of segments:
# sentences, or slices of them where a sentence runs on or the post is long.
_RUN_ON, _LONG_POST, _SLICE = 20, 80, 3  # tokens
_MOST_SEGMENTS = 16
# Part of a post can look mildly bad by chance, the more so in a long one. So a window's logit loses a little for
# the post's length, and any shortfall from _CONVINCING counts _DOUBT times.
_CONVINCING, _DOUBT, _LENGTH_PENALTY = 0.0, 3.0, 0.025


class Weights(NamedTuple):
    """A byte b stands for b * |b| * its column's scale, which is finest near 0, where most weights are."""

    pieces: Array  # int8 (piece buckets, COLUMNS)
    pairs: Array  # int8 (pair buckets, PAIRED)
    piece_scales: Array  # float32
    pair_scales: Array
    biases: Array


class Reading(NamedTuple):
    """What the heads make of a batch. Logits are (COLUMNS, posts)."""

    tokens: Tokens
    whole: Array  # logits of each whole post
    worst: Array  # logits of its worst window, which for most posts is the whole; PUBLIC is of one sentence
    windows: Array  # that window's first token, and the one after its last
    blame: Array  # each token's share of the bullying sum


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
        blame = np.empty(len(words), np.float32)
        cuts, totals = np.empty(len(words) + 1, np.int64), np.empty(len(words) + 1)
        _read(tokens.posts, words, stops, *sums, paired, weights.biases, cuts, totals, logits, windows, blame)
        return Reading(tokens, logits[0].T, logits[1].T, windows, blame)

    def _word_sums(self, pieces: Pieces) -> Array:
        sums = np.zeros((len(pieces.starts) - 1, COLUMNS), np.float32)
        _sum_pieces(*pieces, self.weights.pieces, self.weights.piece_scales, sums)
        return sums


@step
def _expand(byte: int) -> np.float32:
    return np.float32(byte) * abs(np.float32(byte))


@kernel
def _sum_pieces(starts: Array, buckets: Array, weights: Array, scales: Array, sums: Array) -> None:
    """A word counts once, and its runs of letters together count about as much."""
    for word in range(len(sums)):
        first, last = starts[word], starts[word + 1]
        for piece in range(first + 1, last):
            bucket = np.uint32(buckets[piece])
            for column in range(sums.shape[1]):
                sums[word, column] += _expand(weights[bucket, column])
        share = np.float32(1 / sqrt(max(1, last - first - 1)))
        for column in range(sums.shape[1]):
            whole = _expand(weights[np.uint32(buckets[first]), column])
            sums[word, column] = (sums[word, column] * share + whole) * scales[column]


@kernel
def _sum_pairs(pairs: Array, weights: Array, scales: Array, paired: Array) -> None:
    for token in range(len(pairs)):
        bullying = urgent = np.float32(0)
        for pair in range(PAIRS):
            bucket = np.uint32(pairs[token, pair])
            bullying += _expand(weights[bucket, BULLYING])
            urgent += _expand(weights[bucket, URGENT])
        paired[token, BULLYING], paired[token, URGENT] = bullying * scales[BULLYING], urgent * scales[URGENT]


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
    first: int, last: int, bias: float, whole: float, stops: Array, blame: Array, cuts: Array, totals: Array
) -> tuple[int, int, float]:
    """The tokens and logit of the worst window, or of the whole post if no window is worse."""
    window = first, last, whole
    rising = steepest = np.float32(0)
    for token in range(np.uint64(first), np.uint64(last)):
        rising = max(np.float32(0), rising + blame[token])
        steepest = max(steepest, rising)
    if _believed(steepest / sqrt(1 + LENGTH_OFFSET) + bias) <= whole:  # no run of tokens could be worse
        return window
    cuts[0], totals[0] = first, 0.0
    count, start = 1, first
    for token in range(first, last):
        if stops[token] or token == last - 1:
            size = _SLICE if token - start >= _RUN_ON or last - first > _LONG_POST else _RUN_ON
            for cut in range(start, token + 1, size):
                cuts[count], totals[count] = min(cut + size, token + 1), 0.0
                for inside in range(cut, cuts[count]):
                    totals[count] += blame[inside]
                count += 1
            start = token + 1
    bias -= _LENGTH_PENALTY * log(count)
    for low in range(count - 1):
        total = 0.0
        for high in range(low + 1, min(low + _MOST_SEGMENTS + 1, count)):
            total += totals[high]
            if total > 0:
                logit = _believed(total / sqrt(cuts[high] - cuts[low] + LENGTH_OFFSET) + bias)
                if logit > window[2]:
                    window = cuts[low], cuts[high], logit
    # A slice is cut blindly, and a "thanks" from beside the attack would make the window's emotion a happy one.
    begin, end, logit = window
    for _ in range(_SLICE - 1):
        begin += first < begin < end - 1 and not stops[begin - 1] and blame[begin] < 0
        end -= begin + 1 < end < last and not stops[end - 1] and blame[end - 1] < 0
    return begin, end, logit


@step
def _believed(logit: float) -> float:
    return min(logit, _CONVINCING + _DOUBT * (logit - _CONVINCING))


@step
def _worst_sentence(first: int, last: int, stops: Array, blame: Array) -> tuple[int, int]:
    """The sentence that holds the most blamed of these tokens."""
    begin = first
    for token in range(first, last):
        begin = token if blame[token] > blame[begin] else begin
    end = min(begin + 1, last)
    while begin > first and not stops[begin - 1]:
        begin -= 1
    while end < last and not stops[end - 1]:
        end += 1
    return begin, end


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
) -> None:
    for token in range(len(words)):
        word = np.uint32(words[token])
        alone = listed[word, BULLYING] if word < len(listed) else unlisted[word - len(listed), BULLYING]
        blame[token] = alone + paired[token, BULLYING]
    for post in range(len(posts) - 1):
        whole, worst = logits[0, post], logits[1, post]
        _logits(posts[post], posts[post + 1], words, listed, unlisted, paired, biases, whole)
        bias, logit = np.float64(biases[BULLYING]), np.float64(whole[BULLYING])
        first, last, logit = _worst_window(posts[post], posts[post + 1], bias, logit, stops, blame, cuts, totals)
        for column in range(len(whole)):
            worst[column] = whole[column]
        if last - first < posts[post + 1] - posts[post]:
            _logits(first, last, words, listed, unlisted, paired, biases, worst)
            worst[BULLYING] = logit
        windows[post, 0], windows[post, 1] = first, last
        # Only the sentence with the insult says whom it is aimed at, or a line about politics would excuse any.
        first, last = _worst_sentence(first, last, stops, blame)
        aim = np.float32(0)
        for token in range(np.uint64(first), np.uint64(last)):
            word = np.uint32(words[token])
            aim += listed[word, PUBLIC] if word < len(listed) else unlisted[word - len(listed), PUBLIC]
        worst[PUBLIC] = aim / sqrt(last - first + LENGTH_OFFSET) + biases[PUBLIC]
