import json
from contextlib import closing, suppress

import pytest
from kafka import KafkaAdminClient
from redis import ConnectionError as RedisConnectionError
from redis import Redis

from review.desk import Desk
from tests.posts import ATTACK, EXAMPLE, HARMLESS, contents, stats, write_posts
from tests.servers import RedisServer, wait_until


@pytest.fixture
def upstander(upstander, kafka):
    upstander.env |= {"UPSTANDER_KAFKA": kafka, "UPSTANDER_MODE": "fast"}
    return upstander


def seen(upstander):
    with suppress(RedisConnectionError), Redis.from_url(upstander.env["UPSTANDER_REDIS"], retry=None) as redis:
        return Desk(redis, "default").stats().seen
    return 0


def embedded_contents(upstander, posts):
    upstander("replay", posts, "--kafka", "", "--queue", "embedded")
    return contents(upstander, "--queue", "embedded")


def test_kafka_and_embedded_runs_flag_the_same_posts(upstander):
    upstander.env["UPSTANDER_MODE"] = "accurate"
    upstander.start("worker")
    [through_kafka] = upstander.json("replay", EXAMPLE, "--wait", "--queue", "trial")
    assert [through_kafka] == upstander.json("replay", EXAMPLE, "--kafka", "")
    assert contents(upstander, "--queue", "trial") == contents(upstander)


def test_a_replay_ends_with_no_worker_and_a_later_one_finds_its_posts(upstander):
    [report] = upstander.json("replay", EXAMPLE)
    assert stats(upstander)["seen"] == 0
    worker = upstander.start("worker")
    wait_until(lambda: seen(upstander) == report["sent"])
    worker.terminate()
    assert worker.wait(60) == 0


def test_the_worker_writes_nothing_in_its_working_folder(upstander, tmp_path, monkeypatch):
    (folder := tmp_path / "elsewhere").mkdir()
    monkeypatch.chdir(folder)
    upstander.start("worker")
    assert upstander.json("replay", EXAMPLE, "--wait")[0]["seen"]
    assert not list(folder.iterdir())


def test_unreadable_records_become_dead_letters_and_the_stream_goes_on(upstander):
    upstander.env["UPSTANDER_PARTITIONS"] = "1"
    [report] = upstander.json("replay", "-", input=f"text\n{HARMLESS}\n")
    upstander.produce(b"\xff\xfe", None, b"{", json.dumps({"text": ATTACK}).encode())
    upstander.start("worker")
    wait_until(lambda: seen(upstander) == report["sent"] + 1)
    counters, [(_, text, _)] = contents(upstander)
    assert (counters["dead_letters"], text) == (3, ATTACK)


def test_a_full_redelivery_changes_nothing(upstander, kafka):
    def caught_up():
        return sum(place.offset for place in admin.list_group_offsets("second-reader")["second-reader"].values())

    first = upstander.start("worker")
    upstander("replay", EXAMPLE, "--wait")
    first.kill()
    before = contents(upstander)
    upstander.start("worker", "--group", "second-reader")
    with closing(KafkaAdminClient(bootstrap_servers=kafka)) as admin:
        wait_until(caught_up, pause=0.5)
    assert contents(upstander) == before


def test_killing_the_worker_and_redis_in_mid_stream_leaves_the_queue_of_a_run_with_no_fault(upstander, tmp_path):
    total = 60_000
    posts = write_posts(tmp_path / "posts.jsonl", total)
    expected = embedded_contents(upstander, posts)
    with RedisServer(tmp_path / "redis") as store:
        upstander.env["UPSTANDER_REDIS"] = store.url
        worker = upstander.start("worker")
        replay = upstander.start("replay", posts, "--rate", 2500)

        def kill_after_progress(*victims):
            start = seen(upstander)
            wait_until(lambda: seen(upstander) > start)
            for victim in victims:
                victim.kill()

        # Redis alone: the worker holds its batch until Redis is back.
        kill_after_progress(store)
        store.start()
        # Both: the worker dies with records that Redis never had, and others that Kafka has not heard of.
        kill_after_progress(store)
        with suppress(TimeoutError):
            wait_until(lambda: worker.poll() is not None, seconds=3)  # several commit intervals
        assert worker.poll() is None
        worker.kill()
        store.start()
        assert 0 < seen(upstander) < total
        worker = upstander.start("worker")
        kill_after_progress(worker)
        upstander.start("worker")

        assert replay.wait(120) == 0
        wait_until(lambda: seen(upstander) >= total)
        assert contents(upstander) == expected


def test_the_worker_refuses_a_redis_that_would_lose_posts(upstander, tmp_path):
    with RedisServer(tmp_path / "redis", "--appendonly", "no") as store:
        done = upstander("worker", "--redis", store.url, check=False)
    assert done.returncode and "appendonly yes" in done.stderr


def test_a_batch_that_cannot_be_stored_ends_the_worker_and_waits_for_the_next(upstander, redis):
    redis.execute_command("ACL", "SETUSER", "default", "-evalsha")
    try:
        [report] = upstander.json("replay", EXAMPLE)
        assert upstander.start("worker").wait(60)
    finally:
        redis.execute_command("ACL", "SETUSER", "default", "+@all")
    upstander.start("worker")
    wait_until(lambda: seen(upstander) == report["sent"])
