import math

import pytest
from redis import Redis
from redis.exceptions import OutOfMemoryError

from connectors.batch import DeadLetter
from connectors.post import Post
from review.desk import Desk
from review.errors import ReviewError
from review.figures import RunTotals
from review.intake import Intake
from review.layout import MOST_LETTERS, Keys
from review.scripts import Scripts
from tests.review.desk import deletion, everything_in, ids, post, scored, store
from tests.servers import RedisServer


def test_flagged_posts_are_queued_and_harmless_text_is_not_stored(redis, desk):
    store(redis, post(1, "a lovely day", author="user_kind"), post(2, "you idiot"), score=[0.1, 0.9])
    assert [item.text for item in desk.items()] == ["you idiot"]
    assert (desk.stats().seen, desk.stats().flagged) == (2, 1)
    assert "lovely" not in everything_in(redis) and "user_kind" not in everything_in(redis)


def test_redelivered_batch_counts_once_among_new_ones(redis, desk):
    first, second, third = (scored([post(n), post(-n)], [0.9, 0.1], run="r") for n in (1, 2, 3))
    Intake(redis).store([first, second, first])
    Intake(redis).store([second, third, first])
    assert (desk.stats().seen, desk.stats().pending) == (6, 3)
    assert Intake(redis).totals("default", "r") == RunTotals(seen=6, flagged=3, queued=3)


def test_batch_is_remembered_behind_200_000_others_and_then_forgotten(redis, desk):
    batch, keys = scored([post(1)]), Keys("default")
    Intake(redis).store([batch])
    for flood, seen in ((1, 1), (2, 2)):
        redis.eval("for n = 1, 250000 do redis.call('SADD', KEYS[1], ARGV[1] .. n) end", 1, keys.batches, flood)
        store(redis)
        Intake(redis).store([batch])
        assert desk.stats().seen == seen


def test_thousands_of_one_post_batches_keep_their_own_verdicts(redis, desk):
    batches = [scored([post(n)], 0.9 if n % 100 == 7 else 0.1) for n in range(2500)]
    Intake(redis).store(batches)
    Intake(redis).store(batches)
    assert ids(desk.items()) == [f"x:{n}" for n in range(7, 2500, 100)]
    assert desk.stats().seen == 2500


def test_second_replay_raises_seen_and_revives_nothing(redis, desk):
    posts = [post(n, target="user_t", author="user_a") for n in range(3)]
    store(redis, *posts)
    desk.decide("x:0", "dismiss", "mod_1")
    store(redis, *posts, run="again")
    stats = desk.stats()
    assert (stats.seen, stats.flagged, stats.pending, stats.decided) == (6, 3, 2, 1)
    assert [case.posts for case in desk.cases()] == [3]
    assert desk.dashboard().top_targets == [("user_t", 3)]
    assert Intake(redis).totals("default", "again") == RunTotals(seen=3, flagged=3, queued=0)


def test_run_totals_account_for_every_event_and_label(redis):
    labels = [True, True, False, False, False, None]
    posts = [*(post(n, label=label) for n, label in enumerate(labels)), deletion(99)]
    scores, languages = [0.9, 0.1, 0.9, 0.1, 0.1, 0.1, 0.9], ["en"] * 5 + ["fr", "fr"]
    store(redis, *posts, score=scores, language=languages, run="r", dead_letters=[DeadLetter("why", "{", "here")])
    assert Intake(redis).totals("default", "r") == RunTotals(6, 2, 2, 1, 1, 1, 1, 1, 1, 2)


@pytest.mark.parametrize(
    "fields",
    [
        *({"time": time} for time in (math.nan, math.inf, -math.inf, -1e300, 1e300, 0.0, 1e-300)),
        {"targets": tuple(f"user_{n}" for n in range(10_000))},
        {"targets": ("", "@", "x" * 100_000)},
        {"text": "nul \x00 and a lone \ud83d", "author": "\udcff", "id": "\udcfe", "targets": ("\udc80",)},
        {"text": "", "id": "", "author": ""},
        {"text": "x" * 100_000, "id": "{*}:\r\n %s"},
        {"kind": "edit", "time": math.nan, "repost_of": "1", "edit_of": "2"},
    ],
)
def test_no_content_of_a_post_breaks_the_store(redis, desk, fields):
    odd = Post(**{"text": "attack", "id": "odd", "targets": ("user_t",), "author": "user_a"} | fields)
    store(redis, post(1, target="user_t"), odd, post(2, target="user_t"), odd, language="\udcff")
    pulled = desk.pull("mod_1", 10)
    assert len(pulled) == 3
    assert len(desk.decide_many(ids(pulled), "uphold", "mod_1").done) == 3
    assert len(list(desk.export("jsonl"))) == 3


def test_only_the_latest_dead_letters_are_kept_but_all_are_counted(redis, desk):
    for start in (0, 600):
        store(redis, dead_letters=[DeadLetter("why", f'{{"id": "{n}"', str(n)) for n in range(start, start + 600)])
    assert desk.stats().dead_letters == 1200
    assert desk.dead_letters(limit=1)[0].origin == "1199"
    assert [letter.origin for letter in desk.dead_letters(offset=MOST_LETTERS - 1)] == ["200"]
    assert '199"' not in everything_in(redis).replace('1199"', "")


def test_dead_letters_are_kept_whole_within_a_limit_of_bytes_until_dropped(redis, desk):
    store(redis, dead_letters=[DeadLetter("why", "x" * 1_000_000, str(n)) for n in range(66)])
    letters = desk.dead_letters(limit=100)
    assert [(letter.origin, len(letter.payload)) for letter in letters] == [(str(n), 10**6) for n in range(65, 2, -1)]
    desk.drop_dead_letters([letter.id for letter in letters[1:]])
    store(redis, dead_letters=[DeadLetter("why", "x" * 1_000_000, "new")])
    assert [letter.origin for letter in desk.dead_letters()] == ["new", "65"]


def test_queues_do_not_mix_and_clear_touches_one(redis, desk):
    Intake(redis).store([scored([post(1)], queue=name) for name in ("default", "default.2", "other")])
    desk.set_retention(7, "admin")
    desk.clear()
    assert [Desk(redis, name).stats().pending for name in ("default", "default.2", "other")] == [0, 1, 1]
    assert redis.keys("*{default}*") == [Keys("default").settings.encode()]
    store(redis, post(1))
    assert (desk.stats().pending, desk.settings().retention_days) == (1, 7)


def test_clear_that_was_cut_short_is_finished_before_the_next_batch(redis, desk):
    store(redis, *(post(n, author=f"user_a{n}", target=f"user_t{n}") for n in range(3000)))
    assert Scripts(redis, "default").run("clear", clears=True, start=True)
    store(redis, post(1, author="user_a1"))
    assert (ids(desk.items()), desk.stats().seen, len(redis.keys("*:author:*"))) == (["x:1"], 1, 1)


def test_reading_a_queue_that_does_not_exist_writes_nothing(redis, desk):
    assert (desk.stats().seen, desk.pull("mod_1"), desk.page().items, desk.dashboard().missed) == (0, [], [], None)
    assert redis.keys() == []


def test_unknown_layout_is_refused(redis, desk):
    store(redis, post(1))
    redis.hset(Keys("default").counts, "layout", 99)
    for use in (desk.stats, desk.page, desk.audit, desk.cases, desk.dead_letters, lambda: store(redis, post(2))):
        with pytest.raises(ReviewError, match="layout 99"):
            use()


def test_full_redis_takes_none_of_a_batch_and_all_of_it_later(tmp_path):
    with RedisServer(tmp_path) as server, Redis.from_url(server.url) as redis:
        batch = scored([post(1), deletion(2)])
        redis.config_set("maxmemory", 1)
        with pytest.raises(OutOfMemoryError):
            Intake(redis).store([batch])
        assert redis.keys() == []
        redis.config_set("maxmemory", 0)
        Intake(redis).store([batch])
        assert Desk(redis).stats().pending == 1


def test_full_redis_can_still_be_cleared(tmp_path):
    with RedisServer(tmp_path) as server, Redis.from_url(server.url) as redis:
        store(redis, *(post(n, author=f"user_{n}") for n in range(3000)))
        redis.config_set("maxmemory", 1)
        Desk(redis).clear()
        assert redis.keys() == []
