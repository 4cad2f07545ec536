"""Reposts, edits and deletions, in every order of arrival."""

from itertools import permutations

import pytest

from connectors.batch import DeadLetter
from review.errors import Conflict
from review.lookups import Lookups
from review.records import Filter
from tests.review.desk import DAY, NOON, deletion, edit, everything_in, ids, post, store

ORIGINAL = post(1, "first words", time=NOON, link="https://example.org/1")


def in_every_order(redis, *events):
    """Each event is a post and its score. Each order is delivered twice."""
    for order in permutations(events):
        redis.flushall()
        for event, score in order * 2:
            store(redis, event, score=score)
        yield


def test_reposts_are_tied_to_the_original(redis, desk):
    reposts = [(post(n, "first wor…", repost_of="1", time=NOON + n), 0.8) for n in (2, 3)]
    for _ in in_every_order(redis, (ORIGINAL, 0.9), *reposts):
        [item] = desk.items()
        assert (item.id, item.text, item.score, item.time, item.reposts) == ("x:1", "first words", 0.9, NOON, 2)


def test_reposts_of_one_attack_are_no_case(redis, desk):
    store(redis, *(post(n, "same", "user_t", author="user_a", repost_of="1") for n in range(2, 9)))
    assert (desk.stats().pending, desk.cases()) == (1, [])


def test_taking_back_a_repost_leaves_the_original(redis, desk):
    store(redis, ORIGINAL, deletion(2, repost_of="1"))
    assert desk.item("x:1").text == "first words"


def test_newest_flagged_version_is_the_one_queued(redis, desk):
    edits = (edit(1, 2, "second words", NOON + 60), 0.7), (edit(1, 3, "third words", NOON + 120), 0.8)
    for _ in in_every_order(redis, (ORIGINAL, 0.9), *edits):
        [item] = desk.items()
        assert (item.text, item.score, item.edited) == ("third words", 0.8, True)
        assert "first words" not in everything_in(redis)


def test_harmless_post_edited_into_an_attack_is_queued(redis, desk):
    for _ in in_every_order(redis, (ORIGINAL, 0.1), (edit(1, 2, "you idiot", NOON + 60), 0.9)):
        assert [(item.id, item.text) for item in desk.items()] == [("x:1", "you idiot")]


def test_attack_edited_into_a_harmless_post_stays_lower_down_and_says_so(redis, desk):
    events = (ORIGINAL, 0.9), (edit(1, 2, "kind words", NOON + 60), 0.1), (post(5), 0.8)
    for _ in in_every_order(redis, *events):
        assert ids(desk.items()) == ["x:5", "x:1"]
        assert "since edited into a text that is not flagged" in desk.item("x:1").why
        assert "kind words" not in everything_in(redis)


@pytest.mark.parametrize("time", [NOON + 60, None])
def test_dismissed_post_edited_into_other_words_comes_back_once(redis, desk, time):
    edits = edit(1, 2, "second words", time), edit(1, 3, "third words", time and time + 60)
    store(redis, ORIGINAL)
    for change in edits:
        desk.decide("x:1", "dismiss", "mod_1")
        store(redis, change)
        assert (desk.item("x:1").state, desk.item("x:1").text) == ("pending", change.text)
    desk.decide("x:1", "uphold", "mod_1")
    store(redis, ORIGINAL, *edits)
    assert [entry.action for entry in desk.history("x:1")] == ["dismiss", "reopened"] * 2 + ["uphold"]
    assert (desk.stats().upheld, desk.stats().dismissed, desk.stats().pending) == (1, 0, 0)


def test_edit_ends_a_lease_so_that_unseen_words_are_not_judged(redis, desk):
    store(redis, ORIGINAL)
    desk.pull("mod_1")
    store(redis, edit(1, 2, "worse words", NOON + 60))
    with pytest.raises(Conflict, match="no longer leased"):
        desk.decide("x:1", "dismiss", "mod_1", leased=True)


@pytest.mark.parametrize("deleted_id", [1, 2])
def test_deletion_of_any_version_removes_the_text(redis, desk, deleted_id):
    events = (ORIGINAL, 0.9), (edit(1, 2, "second words", NOON + 60), 0.9), (deletion(deleted_id), 0.0)
    for _ in in_every_order(redis, *events):
        item = desk.item("x:1")
        assert (item.state, item.removed, item.text, item.link) == ("removed", "deleted", None, None)
        assert [entry.action for entry in desk.history("x:1")] == ["deleted"]
        assert (desk.stats().pending, desk.stats().removed) == (0, 1)
        assert "words" not in everything_in(redis)


def test_deletion_ends_a_lease_and_keeps_a_decision(redis, desk):
    store(redis, post(1), post(2))
    desk.pull("mod_1", 2)
    desk.decide("x:1", "uphold", "mod_1")
    store(redis, deletion(1), deletion(2))
    with pytest.raises(Conflict, match="deleted by its author"):
        desk.decide("x:2", "uphold", "mod_1")
    assert [(item.id, item.text) for item in desk.items(Filter(state="upheld"))] == [("x:1", None)]
    assert list(desk.export("jsonl")) == list(desk.feedback()) == []


@pytest.mark.parametrize("deletion_first", [True, False])
def test_deletion_reaches_dead_letters(redis, desk, deletion_first):
    letters = [DeadLetter("cut short", f'{{"source": "x", "id": "{n}", "text": "words {n}', "here") for n in (1, 2)]
    steps = [lambda: store(redis, deletion(1)), lambda: store(redis, dead_letters=letters)]
    for step in steps if deletion_first else reversed(steps):
        step()
    assert [letter.payload for letter in desk.dead_letters()] == [letters[1].payload, None]


def test_tombstones_are_small_and_expire(redis):
    store(redis, *map(deletion, range(20_000)))
    sets = redis.keys("*tombstones*")
    assert {redis.object("encoding", key) for key in sets[:50]} == {b"intset"}
    assert len(sets) <= 4096 and 6 * DAY < redis.ttl(sets[0]) <= 14 * DAY


def test_lookups_name_the_posts_from_the_api_that_still_have_text(redis):
    store(redis, *(post(n, via="x-api") for n in (1, 2, 3)), post(4))
    store(redis, deletion(2), post(9, "other words", kind="edit", edit_of="3", via="x-api"))
    assert sorted(Lookups(redis, "default").stored()) == [("1", "1"), ("3", "9")]
