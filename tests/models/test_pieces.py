from itertools import pairwise

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from models.context.cascade import suspects
from models.context.pieces import (
    FILLER,
    OPENER,
    SPECIAL,
    STRIDE,
    UNKNOWN,
    WINDOW,
    Vocabulary,
    Windows,
    frames,
    sentences,
    windows,
)

PIECES = [*SPECIAL, "a", "un", "unkind", "##kind", "##ly", "'", "s", "."]


def test_the_longest_piece_is_taken_first_and_an_apostrophe_starts_afresh():
    vocabulary = Vocabulary(PIECES)
    assert [PIECES[piece] for piece in vocabulary["unkindly's"]] == ["unkind", "##ly", "'", "s"]
    assert vocabulary["unkindж"] == (PIECES.index("unkind"), UNKNOWN)


def test_each_piece_knows_its_token_across_texts():
    cut = Vocabulary(PIECES).cut(["a unkindly", "", "a"])
    assert (cut.tokens.tolist(), cut.texts.tolist()) == ([0, 1, 1, 2], [0, 3, 3, 4])


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.lists(st.integers(0, 400), max_size=5))
def test_windows_cover_each_text_with_overlap_and_never_cross_into_another(sizes):
    cut = Vocabulary(PIECES).cut(["a " * size for size in sizes])
    spans = windows(cut)
    for text in range(len(sizes)):
        own = spans.pick(spans.owners == text)
        assert (own.starts[0], own.starts[-1] + own.lengths[-1]) == tuple(cut.texts[text : text + 2])
        assert own.lengths.max() <= WINDOW
        assert (np.diff(np.sort(own.starts[own.lengths == own.lengths.max()])) <= STRIDE).all()


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.lists(st.integers(0, 250), max_size=4), st.sets(st.integers(0, 600)), st.randoms())
def test_a_chosen_window_is_cut_at_every_break_and_another_at_none(sizes, breaks, random):
    spans = windows(Vocabulary(PIECES).cut(["a " * size for size in sizes]))
    chosen = np.array([random.random() < 0.7 for _ in spans.starts], bool)
    wholes, parts = sentences(spans, np.array(sorted(breaks), np.int64), chosen)
    expected = []
    for window, (owner, start, length) in enumerate(zip(*spans, strict=True)):
        inside = sorted(at for at in breaks if chosen[window] and start < at < start + length)
        expected += [(window, owner, a, b - a) for a, b in pairwise([start, *inside, start + length])]
    assert list(zip(wholes, *parts, strict=True)) == expected


def test_one_bad_spot_does_not_take_both_of_the_readers_turns():
    # Two windows overlap on the worst sentence, so it comes twice.
    parts = Windows(np.array([0, 0, 0, 0, 1]), np.array([0, 60, 64, 80, 300]), np.array([60, 20, 16, 9, 7]))
    assert suspects(parts, np.array([1, 2, 3, 0, 4])).tolist() == [1, 3, 4]


def test_a_window_is_framed_alike_whatever_its_neighbours():
    def framed(texts):
        cut = Vocabulary(PIECES).cut(texts)
        return next(ids[0].tolist() for rows, ids in frames(cut.ids, windows(cut)) if rows[0] == 0)

    assert framed(["a s"]) == framed(["a s", "a " * 50, "s"]) == [OPENER, 3, 9, FILLER]
