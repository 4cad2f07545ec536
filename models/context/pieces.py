"""Cuts folded text into the word pieces and windows that the context models read, in training and serving alike."""

from collections.abc import Iterator, Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np

from models.compiled import Array

SPECIAL = ("[SEP]", "[CLS]", "[UNK]")  # every vocabulary starts with these
FILLER, OPENER, UNKNOWN = range(3)
WINDOW, STRIDE = 95, 64  # in pieces: any run of 31 lies whole in some window
# A window is filled up to a multiple of this. Its width thus depends on itself alone, and never on its neighbours.
WIDTH_STEP = 4
_MOST_LETTERS = 24  # of a word that are read
_MOST_REMEMBERED = 200_000  # words


class Cut(NamedTuple):
    ids: Array  # the pieces of every text, end to end
    tokens: Array  # the folded token that each piece is part of, counted over all the texts
    texts: Array  # text n has the pieces from texts[n] up to texts[n + 1]


class Windows(NamedTuple):
    owners: Array  # the text that each window is in, ascending
    starts: Array
    lengths: Array

    def pick(self, rows: Array) -> Windows:
        return Windows(*(column[rows] for column in self))


class Vocabulary(dict[str, tuple[int, ...]]):
    """Maps a word to its pieces, by WordPiece's rule of the longest match first, and remembers the answer."""

    def __init__(self, pieces: Sequence[str]) -> None:
        self.pieces = pieces
        self._ids = {piece: number for number, piece in enumerate(pieces)}

    @classmethod
    def load(cls, content: bytes) -> Vocabulary:
        return cls(content.decode().split("\n"))

    def __missing__(self, word: str) -> tuple[int, ...]:
        if len(word) > _MOST_LETTERS:
            return self[word[:_MOST_LETTERS]]
        if len(self) >= _MOST_REMEMBERED:
            self.clear()
        self[word] = ids = tuple(self._match(word))
        return ids

    def _match(self, word: str) -> Iterator[int]:
        start = 0
        while start < len(word):
            # An apostrophe is a word of its own to a pretrained vocabulary.
            prefix = "##" if start and "'" not in word[start - 1 : start + 1] else ""
            for end in range(len(word), start, -1):
                if (found := self._ids.get(prefix + word[start:end])) is not None:
                    break
            else:
                yield UNKNOWN
                return
            yield found
            start = end

    def cut(self, folded: Sequence[str]) -> Cut:
        texts = [text.split() for text in folded]
        words = list(map(self.__getitem__, chain.from_iterable(texts)))
        sizes = np.fromiter(map(len, words), np.int64, len(words))
        word_ends = np.fromiter(map(len, texts), np.int64, len(texts)).cumsum()
        piece_starts = np.append(0, sizes.cumsum())
        ids = np.fromiter(chain.from_iterable(words), np.int32, piece_starts[-1])
        return Cut(ids, np.repeat(np.arange(len(words), dtype=np.int32), sizes), np.append(0, piece_starts[word_ends]))


def windows(cut: Cut) -> Windows:
    """Overlapping windows over the whole of each text. The last ends with the text, so none is a stub."""
    sizes = np.diff(cut.texts)
    counts = 1 + np.maximum(sizes - WINDOW + STRIDE - 1, 0) // STRIDE
    owners = np.repeat(np.arange(len(sizes)), counts)
    places = np.arange(len(owners)) - (counts.cumsum() - counts)[owners]
    lengths = np.minimum(sizes, WINDOW)[owners]
    return Windows(owners, cut.texts[owners] + np.minimum(places * STRIDE, sizes[owners] - lengths), lengths)


def sentences(spans: Windows, breaks: Array, chosen: Array) -> tuple[Array, Windows]:
    """The windows of this mask cut at these pieces, and the others whole: each part's window, and the parts."""
    ends = spans.starts + spans.lengths
    firsts = np.searchsorted(breaks, spans.starts, "right")
    counts = 1 + chosen * np.maximum(np.searchsorted(breaks, ends) - firsts, 0)
    wholes = np.repeat(np.arange(len(counts)), counts)
    places = np.arange(len(wholes)) - (counts.cumsum() - counts)[wholes]
    cuts = np.append(breaks, 0)[firsts[wholes] + places]
    stops = np.where(places == counts[wholes] - 1, ends[wholes], cuts)
    starts = np.where(places == 0, spans.starts[wholes], np.roll(stops, 1))
    return wholes, Windows(spans.owners[wholes], starts, stops - starts)


def frames(values: Array, spans: Windows, opener: int = OPENER, filler: int = FILLER) -> Iterator[tuple[Array, Array]]:
    """For each width: which windows have it, and their values as a matrix whose first column is the opener."""
    widths = (spans.lengths // WIDTH_STEP + 1) * WIDTH_STEP
    for width in np.unique(widths).tolist():
        rows = np.flatnonzero(widths == width)
        places = np.arange(-1, width - 1)
        inside = (places >= 0) & (places < spans.lengths[rows, None])
        matrix = np.full(inside.shape, filler, values.dtype)
        matrix[:, 0] = opener
        matrix[inside] = values[(spans.starts[rows, None] + places)[inside]]
        yield rows, matrix
