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
    passages,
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


def test_passages_are_the_runs_of_sentences_around_a_piece():
    vocabulary = Vocabulary(PIECES)
    cut = vocabulary.cut(["s s", "s . a . un unkind . a a . s", "s"])
    found = passages(cut, np.array(vocabulary["."]), np.array([1]), np.array([7]))
    read = [
        " ".join(PIECES[piece] for piece in cut.ids[start : start + length])
        for start, length in zip(found.starts, found.lengths, strict=True)
    ]
    assert read == ["a . un unkind .", "a . un unkind . a a .", "un unkind .", "un unkind . a a ."]


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.lists(st.lists(st.sampled_from(["a", ".", "a " * 60]), min_size=1, max_size=12), min_size=1), st.randoms())
def test_a_passage_holds_its_centre_fits_a_window_and_stays_in_its_text(texts, random):
    vocabulary = Vocabulary(PIECES)
    cut = vocabulary.cut([" ".join(words) for words in texts])
    centres = np.array([random.randrange(*cut.texts[text : text + 2].tolist()) for text in range(len(texts))])
    owners, starts, lengths = passages(cut, np.array(vocabulary["."]), np.arange(len(texts)), centres)
    sizes = np.diff(cut.texts)
    assert set(owners) >= set(np.flatnonzero(sizes > WINDOW))
    assert ((lengths <= WINDOW) & (lengths < sizes[owners])).all()
    assert ((cut.texts[owners] <= starts) & (starts <= centres[owners])).all()
    assert ((centres[owners] < starts + lengths) & (starts + lengths <= cut.texts[owners + 1])).all()


def test_one_bad_spot_does_not_take_all_of_the_readers_turns():
    spans = Windows(np.array([0, 0, 0, 0, 0, 1]), np.array([0, 64, 128, 8, 10, 300]), np.array([95, 95, 95, 9, 4, 7]))
    evidence = np.zeros((6, WINDOW))
    evidence[4, 1] = 1  # the worst piece, which windows 0, 3 and 4 hold
    worst_first = np.array([4, 3, 0, 2, 1, 5])
    assert suspects(spans, evidence, worst_first, np.array([0, 5])).tolist() == [4, 3, 2, 5]


def test_a_window_is_framed_alike_whatever_its_neighbours():
    def framed(texts):
        cut = Vocabulary(PIECES).cut(texts)
        return next(ids[0].tolist() for rows, ids in frames(cut.ids, windows(cut)) if rows[0] == 0)

    assert framed(["a s"]) == framed(["a s", "a " * 50, "s"]) == [OPENER, 3, 9, FILLER]
