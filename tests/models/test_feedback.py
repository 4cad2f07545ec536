import json
from itertools import product
from random import Random

import numpy as np
import pytest

from models.bundle import Bundle
from models.detector import Detector
from models.errors import ModelError
from models.training.feedback import Decision, train_feedback
from review.desk import Desk
from tests.models.posts import HARMLESS

OPENINGS = ["you are a", "he is such a", "what a", "shut up you", "that was a", "i feel like a", "look at this"]
ADJECTIVES = ["stupid", "dumb", "ugly", "pathetic", "silly", "sad", "little", "lazy", "weird", "big"]
NOUNS = ["idiot", "loser", "moron", "clown", "fool", "pig", "mess", "joke", "nerd", "goose"]
STREAM = [" ".join(words) for words in product(OPENINGS, ADJECTIVES, NOUNS)]


@pytest.fixture(scope="module")
def before(fast):
    return fast.score(STREAM)


def refit(tmp_path, decisions):
    manifest = train_feedback(Bundle(), decisions, tmp_path, seed=1)
    return manifest, Detector.load(tmp_path, "fast")


def flagged_posts(before):
    return [(STREAM[row], before.score[row]) for row in np.flatnonzero(before.flagged)]


def test_moderators_who_dismiss_mild_posts_get_a_model_that_flags_fewer_of_them(before, tmp_path):
    line = np.median(before.score[before.flagged])
    manifest, refitted = refit(tmp_path, {text: Decision(score > line) for text, score in flagged_posts(before)})
    assert manifest.metrics["fast: precision after"] > manifest.metrics["fast: precision before"] + 0.2
    assert manifest.metrics["fast: log loss after"] < manifest.metrics["fast: log loss before"]
    after = refitted.score(STREAM)
    assert after.flagged[before.score > line].mean() > 0.9
    assert not after.flagged[~before.flagged].any()


@pytest.mark.parametrize("upheld_share", [0.2, 0.5, 0.9])
def test_decisions_on_flagged_posts_do_not_open_the_gate_to_the_rest(before, tmp_path, upheld_share):
    random = Random(1)
    _, refitted = refit(tmp_path, {text: Decision(random.random() < upheld_share) for text, _ in flagged_posts(before)})
    assert refitted.score(STREAM).flagged[~before.flagged].mean() < 0.08
    assert not refitted.score(HARMLESS).flagged.any()


@pytest.mark.parametrize("sampled", [True, False])
def test_only_a_random_sample_of_unflagged_posts_lowers_the_boundary(before, tmp_path, sampled):
    line = np.median(before.score[~before.flagged])
    decisions = {
        text: Decision(score > line, sampled and not flagged)
        for text, score, flagged in zip(STREAM, before.score, before.flagged, strict=True)
    }
    newly_flagged = refit(tmp_path, decisions)[1].score(STREAM).flagged[~before.flagged].mean()
    assert newly_flagged > 0.3 if sampled else newly_flagged < 0.08


@pytest.mark.parametrize(("upheld", "dismissed"), [(0, 0), (20, 20), (200, 3)])
def test_too_few_decisions_are_refused(tmp_path, upheld, dismissed):
    decisions = {text: Decision(number < upheld) for number, text in enumerate(STREAM[: upheld + dismissed])}
    with pytest.raises(ModelError, match=f"{upheld} upheld and {dismissed} dismissed"):
        train_feedback(Bundle(), decisions, tmp_path, seed=1)


def test_the_command_learns_from_the_queue_but_not_from_a_labelled_file(upstander, redis, before, tmp_path):
    texts = [text for text, _ in flagged_posts(before)][:120]
    for label, share in (({"label": 1}, texts[:60]), ({}, texts[60:])):
        upstander("replay", "-", "--mode", "fast", input="".join(json.dumps({"text": t} | label) + "\n" for t in share))
    desk = Desk(redis, "default")
    while items := desk.pull("user_07", 20):
        for item in items:
            desk.decide(item.id, "uphold" if texts.index(item.text) % 3 else "dismiss", "user_07")

    (trained,) = upstander.json("train", "feedback", "--out", tmp_path / "refitted")
    assert Bundle(tmp_path / "refitted").manifest.corpora[-1].rows == 60
    assert {"accurate: AUC before", "accurate: AUC after"} < set(trained["metrics"])
    (verdict,) = upstander.json("score", "--text", texts[0], "--model", tmp_path / "refitted")
    assert verdict["model"] == trained["model"] != Bundle().manifest.name
