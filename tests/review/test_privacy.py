"""Retention, erasure and what leaves in an export."""

import csv
import io
import json

from redis import Redis

from connectors.batch import DeadLetter
from review.desk import Desk
from review.records import Erasure
from review.upkeep import in_background, upkeep
from tests.review.desk import NOON, deletion, edit, everything_in, ids, post, store
from tests.servers import RedisServer, wait_until

NO_TIME = 1e-12  # days


def test_retention_removes_text_and_keeps_the_audit_trail(redis, desk, caplog):
    posts = [post(n, "secret words", "user_t", author="user_a") for n in range(450)]
    store(redis, *posts, dead_letters=[DeadLetter("why", "secret payload", "here")])
    desk.decide("x:0", "uphold", "mod_1")
    desk.pull("mod_1")
    upkeep(redis)
    assert desk.item("x:0").text == "secret words"

    desk.set_retention(NO_TIME, "admin")
    upkeep(redis)
    assert "secret" not in everything_in(redis) and "user_a" not in everything_in(redis)
    assert redis.keys("*:case*") == redis.keys("*:author:*") == redis.keys("*:target:*") == []
    assert [entry.action for entry in desk.history("x:0") + desk.history("x:1")] == ["uphold", "expired"]
    stats = desk.stats()
    assert (stats.upheld, stats.expired, stats.pending, stats.claimed) == (1, 449, 0, 0)
    assert "undecided: 449" in caplog.text


def test_expired_post_is_not_revived_by_a_replay_but_new_words_are_queued(redis, desk):
    store(redis, post(1, time=NOON))
    desk.set_retention(NO_TIME, "admin")
    with in_background(redis):
        wait_until(lambda: desk.stats().expired)
    store(redis, post(1, time=NOON))
    assert desk.item("x:1").text is None
    store(redis, edit(1, 2, "new words", NOON + 60))
    assert [item.text for item in desk.items()] == ["new words"]


def test_erasing_an_author_reaches_posts_quotes_cases_and_dead_letters(redis, desk):
    theirs = [post(n, "their words", "user_t", author="User_Gone", link="https://example.org/User_Gone") for n in "abc"]
    reply = post("reply", "you idiot", "user_gone", author="user_b", context="their words")
    letters = [DeadLetter("why", f'{{"author": "{name}", "text": "w', "here") for name in ("user_gone", "user_gone2")]
    store(redis, *theirs, reply, dead_letters=letters)
    store(redis, deletion("c"))
    desk.decide("x:a", "uphold", "mod_1")

    assert desk.erase_author("@user_gone", "admin") == Erasure(posts=3, quotes=1, dead_letters=1)
    store(redis, *theirs)
    assert "their words" not in everything_in(redis) and "User_Gone" not in everything_in(redis)
    assert (ids(desk.items()), desk.cases(), desk.item("x:a").state) == (["x:reply"], [], "upheld")
    assert [letter.payload for letter in desk.dead_letters()] == [letters[1].payload, None]


def test_removed_text_leaves_the_servers_files(tmp_path):
    def on_disk():
        return b"".join(path.read_bytes() for path in tmp_path.rglob("*.aof"))

    with RedisServer(tmp_path) as server, Redis.from_url(server.url) as redis:
        store(redis, post(1, "deleted words"), post(2, "erased words", author="user_a"))
        store(redis, deletion(1))
        upkeep(redis)
        wait_until(lambda: b"deleted words" not in on_disk(), seconds=20)
        assert b"erased words" in on_disk()
        Desk(redis).erase_author("user_a", "admin")
        wait_until(lambda: b"erased words" not in on_disk(), seconds=20)


def test_export_holds_the_settled_decisions_as_labelled_data(redis, desk):
    store(redis, *map(post, range(4)), category="age")
    desk.decide("x:0", "uphold", "mod_1", category="gender")
    desk.decide("x:1", "dismiss", "mod_1")
    desk.decide("x:2", "escalate", "mod_1")
    rows = [(row["text"], row["label"], row["category"]) for row in map(json.loads, desk.export("jsonl"))]
    assert rows == [("attack 1", 0, None), ("attack 0", 1, "gender")]


def test_no_cell_of_a_csv_export_is_a_formula(redis, desk):
    store(redis, post(1, "=SUM(A1)", "+user_t", author="@user_a"))
    desk.decide("x:1", "uphold", "-mod", note="\t=1+1")
    [row] = csv.DictReader(io.StringIO(b"".join(desk.export()).decode("utf-8-sig")))
    cells = [row[name] for name in ("text", "targets", "author", "moderator", "note")]
    assert cells == ["'=SUM(A1)", "'+user_t", "'@user_a", "'-mod", "'\t=1+1"]


def test_feedback_leaves_out_the_x_api_and_labelled_files(redis, desk):
    store(redis, post(1), post(2, via="x-api"), post(3, label=False))
    store(redis, post(4, label=True), post(5), run="a file with one label missing")
    desk.decide_many(ids(desk.items()), "uphold", "mod_1")
    assert ids(desk.feedback()) == ["x:1"]
