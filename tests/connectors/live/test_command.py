"""The real command against the stand-ins, with the real models and a real Redis."""

import json
import signal
import subprocess
from pathlib import Path

import pytest

from review.desk import Desk
from tests.connectors.live import x_faults as faults
from tests.connectors.live.x_server import SEARCH, STREAM, TOKEN
from tests.servers import wait_until

ATTACK = "topic: you are a stupid worthless idiot and everyone hates you"


def eager_desk(redis, queue):
    """Delivery is what these tests are about, so no post may hang on a score."""
    desk = Desk(redis, queue)
    desk.set_threshold(0.05, "tester")
    return desk


@pytest.fixture
def desk(redis):
    return eager_desk(redis, "default")


def queued(desk):
    return sorted(item.id for item in desk.items())


def make_checks_due(upstander):
    for schedule in Path(upstander.env["UPSTANDER_HOME"]).glob("watch/x-checks-*"):
        schedule.unlink()


def kill_when(process, condition):
    wait_until(lambda: process.poll() is not None or condition(), pause=0.002)
    assert process.poll() is None
    process.kill()
    process.wait()


def stop_when(process, condition, stop=signal.SIGTERM):
    wait_until(lambda: process.poll() is not None or condition())
    process.send_signal(stop)
    output, errors = process.communicate(timeout=60)
    assert process.returncode == 0, errors
    return output, errors


def test_x_search_killed_between_pages_queues_every_post_once(upstander, x, desk):
    offered = [x.publish(ATTACK) for _ in range(650)]
    x.faults[SEARCH] = [None, faults.RATE_LIMIT, None, faults.HTML_503, faults.CUT, None, faults.STALL]
    command = ("watch", "x", "topic", "--budget", 5000)
    kill_when(upstander.start(*command), lambda: len(x.asked(SEARCH)) >= 3)
    kill_when(upstander.start(*command), lambda: len(x.asked(SEARCH)) >= 8)
    offered += [x.publish(ATTACK) for _ in range(20)]
    status = upstander.json(*command, "--once")[-1]
    assert queued(desk) == [f"x:{id}" for id in offered]
    assert desk.stats().flagged == status["pending"] == len(offered)
    assert desk.stats().seen <= len(offered) + 2 * 100, "a kill repeats at most the page in hand"


def test_x_stream_killed_and_disconnected_queues_every_post_once(upstander, x, desk):
    command = ("watch", "x", "--stream", "--mentions", "@user_07", "--budget", 5000)
    x.faults[STREAM] = [faults.HTML_503, None, faults.TOO_MANY_CONNECTIONS]
    offered = []

    def offer():
        offered.extend(x.publish(f"@user_07 {ATTACK}") for _ in range(60))

    process = upstander.start(*command)
    wait_until(lambda: x.stream)
    offer()
    kill_when(process, lambda: desk.stats().flagged)
    offer()
    wait_until(lambda: not x.stream)
    process = upstander.start(*command, stderr=subprocess.PIPE)
    wait_until(lambda: x.stream).put(faults.OPERATIONAL_DISCONNECT)
    offer()
    _, errors = stop_when(process, lambda: desk.stats().flagged == len(offered))
    assert queued(desk) == [f"x:{id}" for id in offered]
    assert x.rules == []
    assert "of 5,000 ($" in errors.splitlines()[-1]
    assert TOKEN not in errors


def test_bluesky_killed_and_cut_off_queues_every_post_once(upstander, jetstream, desk):
    offered = []

    def offer():
        offered.extend(jetstream.publish(ATTACK) for _ in range(300))

    process = upstander.start("watch", "bluesky")
    wait_until(lambda: jetstream.cursors)
    offer()
    kill_when(process, lambda: desk.stats().flagged)
    jetstream.faults += ["cut", "stall"]
    offer()
    process = upstander.start("watch", "bluesky", "--json", stdout=subprocess.PIPE)
    wait_until(lambda: desk.stats().flagged == len(offered))
    jetstream.commit(offered.pop(), "delete")
    output, _ = stop_when(process, lambda: desk.stats().pending == len(offered), signal.SIGINT)
    assert [id for id in queued(desk) if desk.item(id).text] == sorted(f"bluesky:{id}" for id in offered)
    assert json.loads(output.splitlines()[-1])["pending"] == len(offered)


def test_a_keyword_crawl_is_saved_for_replay_and_follows_deletions_and_edits(upstander, x, desk, redis, tmp_path):
    keywords, saved = tmp_path / "keywords.txt", tmp_path / "saved.jsonl"
    keywords.write_text("\ufefftopic\n\nkata lain\n")
    kept, deleted, edited = (x.publish(f"{ATTACK} {number}", age=7200, lang="in") for number in range(3))
    harmless = x.publish("kata lain", age=7200, lang="in")
    x.publish(ATTACK, lang="en")
    command = ("watch", "x", "--keywords", keywords, "--lang", "id", "--save", saved, "--history", 3, "--once")
    upstander(*command)
    assert len(saved.read_text().splitlines()) == 4

    make_checks_due(upstander)
    del x.posts[deleted], x.posts[harmless]
    latest = x.edit(edited, "you are a disgusting moron, nobody wants you here")
    upstander(*command)
    current = {f"x:{kept}": f"{ATTACK} 0", f"x:{edited}": x.posts[latest]["text"]}
    assert [json.loads(line)["text"] for line in saved.read_text().splitlines()] == list(current.values())
    assert {item.id: item.text for item in desk.items() if item.text} == current
    again = eager_desk(redis, "again")
    upstander("replay", saved, "--queue", "again")
    assert {item.id: item.text for item in again.items()} == current


def test_through_kafka_posts_and_deletions_reach_the_workers_queue(upstander, x, desk, kafka):
    upstander.env["UPSTANDER_KAFKA"] = kafka
    upstander.start("worker")
    kept, deleted = (x.publish(ATTACK, age=7200) for _ in range(2))
    upstander("watch", "x", "topic", "--history", 3, "--once")
    wait_until(lambda: desk.stats().pending == 2)
    make_checks_due(upstander)
    del x.posts[deleted]
    upstander("watch", "x", "topic", "--once")
    wait_until(lambda: desk.stats().pending == 1)
    assert desk.item(f"x:{kept}").text == ATTACK


@pytest.mark.parametrize(
    ("args", "variables", "mend"),
    [
        (["x"], {}, "give a query"),
        (["x", "topic"], {"UPSTANDER_X_TOKEN": ""}, "set UPSTANDER_X_TOKEN"),
        (["x", "topic"], {"UPSTANDER_X_TOKEN": "secret\nvalue"}, "copy the bearer token again"),
        (["x", "topic"], {"UPSTANDER_X_TOKEN": "secret"}, "X did not accept the token"),
        (["x", "topic", "--budget", 5], {}, "at least"),
        (["x", "--mentions", "a OR b", "--mentions", "user_07"], {}, "is not an X handle"),
        (["x", "topic"], {"UPSTANDER_KAFKA": "unused", "UPSTANDER_REDIS": ""}, "give the workers' --redis"),
        (["bluesky", "--keywords", "missing.txt"], {}, "check --keywords"),
        (["bluesky"], {"UPSTANDER_MENTIONS": "user07.test,user08.test"}, "knows no account user08.test"),
    ],
)
def test_a_mistake_ends_with_one_sentence_that_has_the_mend(upstander, args, variables, mend):
    upstander.env |= variables
    done = upstander("watch", *args, check=False)
    assert done.returncode != 0
    assert mend in done.stderr.splitlines()[-1]
    assert "secret" not in done.stderr
