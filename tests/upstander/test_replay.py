import json

import pytest

from review.desk import Desk
from tests.posts import ATTACK, EXAMPLE, HARMLESS, contents, example_rows, stats, write_posts
from tests.servers import free_port, wait_until


def test_a_labelled_replay_ends_with_the_figures_that_score_implies(upstander):
    flags = [verdict["flagged"] for verdict in upstander.json("score", EXAMPLE)]
    labels = [row["label"] == "1" for row in example_rows()]
    hits = sum(flag and label for flag, label in zip(flags, labels, strict=True))
    [report] = upstander.json("replay", EXAMPLE)
    assert (report["seen"], report["flagged"], report["queued"]) == (len(flags), sum(flags), sum(flags))
    assert report["precision"] == pytest.approx(hits / sum(flags), abs=1e-3)
    assert report["recall"] == pytest.approx(hits / sum(labels), abs=1e-3)


def test_with_no_server_set_a_moderator_pulls_and_decides_what_was_replayed(upstander):
    del upstander.env["UPSTANDER_REDIS"]
    done = upstander("replay", EXAMPLE)
    assert "precision" in done.stdout and "100%" in done.stderr
    [item] = upstander.json("queue", "pull", "--moderator", "moderator_1", "--count", 1)
    upstander("queue", "decide", item["id"], "uphold", "--moderator", "moderator_1")
    assert stats(upstander)["decided"] == 1


def test_a_second_replay_is_seen_but_queues_nothing_and_revives_nothing(upstander):
    upstander("replay", EXAMPLE)
    [item] = upstander.json("queue", "pull", "--moderator", "moderator_1", "--count", 1)
    upstander("queue", "decide", item["id"], "dismiss", "--moderator", "moderator_1")
    counters, items = contents(upstander)
    assert upstander.json("replay", EXAMPLE)[0]["queued"] == 0
    counters_after, items_after = contents(upstander)
    assert (counters_after["seen"], items_after) == (2 * counters["seen"], items)


def test_the_text_of_a_harmless_post_is_stored_nowhere(upstander, tmp_path):
    del upstander.env["UPSTANDER_REDIS"]
    upstander("replay", "-", input=f"text\n{HARMLESS}\n{ATTACK}\n")
    stored = b"".join(path.read_bytes() for path in (tmp_path / "home").rglob("*") if path.is_file())
    assert ATTACK.encode() in stored and HARMLESS.encode() not in stored


def test_two_files_that_number_their_rows_alike_do_not_collide(upstander, tmp_path):
    for name in "ab":
        (tmp_path / f"{name}.csv").write_text(f"id,text\n1,{ATTACK} {name}\n")
    assert upstander.json("replay", tmp_path / "a.csv", tmp_path / "b.csv")[0]["queued"] == 2


def test_a_missing_file_stops_a_replay_before_anything_is_sent(upstander, tmp_path):
    done = upstander("replay", EXAMPLE, tmp_path / "absent.csv", check=False)
    assert done.returncode and "absent.csv" in done.stderr
    assert stats(upstander)["seen"] == 0


def interrupt(upstander, tmp_path, redis, *replay):
    """Kill a replay once it has saved its place and gone on past it."""

    def past_its_bookmark():
        places = [json.loads(path.read_text())["position"] for path in tmp_path.glob("home/replays/*.json")]
        return places and 0 < places[0] < Desk(redis, "default").stats().seen

    process = upstander.start(*replay)
    wait_until(lambda: process.poll() is not None or past_its_bookmark())
    assert process.poll() is None
    process.kill()
    process.wait()


def test_a_killed_replay_resumes_and_counts_each_post_once(upstander, tmp_path, redis):
    posts = write_posts(tmp_path / "posts.jsonl", 3000)
    replay = ("replay", posts, "--mode", "fast", "--rate", 1000)
    interrupt(upstander, tmp_path, redis, *replay)
    resumed = upstander(*replay, "--json")
    assert "Resuming" in resumed.stderr
    assert [json.loads(resumed.stdout)] == upstander.json("replay", posts, "--mode", "fast", "--queue", "whole")
    assert contents(upstander) == contents(upstander, "--queue", "whole")


def test_a_replay_starts_over_if_its_queue_was_emptied_meanwhile(upstander, tmp_path, redis):
    replay = ("replay", write_posts(tmp_path / "posts.jsonl", 3000), "--mode", "fast")
    interrupt(upstander, tmp_path, redis, *replay, "--rate", 300)
    redis.flushall()
    assert upstander.json(*replay)[0]["seen"] == 3000


def test_with_kafka_the_model_flags_belong_to_the_worker(upstander):
    done = upstander("replay", EXAMPLE, "--kafka", f"127.0.0.1:{free_port()}", "--mode", "fast", check=False)
    assert done.returncode == 2 and "upstander worker" in done.stderr


def test_an_absent_broker_is_reported_in_one_sentence(upstander):
    done = upstander("replay", EXAMPLE, "--kafka", f"127.0.0.1:{free_port()}", check=False)
    assert done.returncode == 1 and "No Kafka broker answers" in done.stderr
