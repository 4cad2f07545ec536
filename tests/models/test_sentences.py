from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from models.text.folder import Folder
from models.text.sentences import sentence_starts

FOLDER = Folder.learn(
    [f"we {verb} {n} pears today" for n in range(40) for verb in ("ate", "sold")] + [". ! ?"], [0] * 81
)


def split(texts, chosen=None):
    tokens = FOLDER.tokens(texts)
    starts = sentence_starts(tokens, FOLDER.neighbours, np.array(chosen or [True] * len(texts), bool))
    words = " ".join(FOLDER.spell(tokens)).split()
    bounds = np.union1d(starts, tokens.posts)
    return [" ".join(words[a:b]) for a, b in pairwise(bounds)]


@pytest.mark.parametrize(
    "sentences",
    [
        ["they are ripe now .", "pears are good ? !", "yes"],
        ["they are ripe now ,", "pears are good"],
        ["we ate pears today", "we sold pears today"],
        ["go . away . for ever ."],
    ],
    ids=["at stops", "at a comma", "where posts tend to end and start", "not between scraps"],
)
def test_sentences_part(sentences):
    assert split([" ".join(sentences)]) == sentences


def test_only_the_chosen_posts_are_split():
    text = "they are ripe now . yes"
    assert split([text, "", text], [False, True, True]) == [text, "they are ripe now .", "yes"]


@given(st.lists(st.lists(st.sampled_from(["we", "today", "pears", ".", "!"]), max_size=12).map(" ".join), max_size=4))
@settings(derandomize=True, deadline=None, max_examples=200)
def test_a_post_splits_the_same_alone_as_in_a_batch(texts):
    assert split(texts) == [sentence for text in texts for sentence in split([text])]
