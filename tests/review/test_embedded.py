import os
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import pytest
from redis import ConnectionError as RedisConnectionError

from review.connection import connect, risk_of_loss
from review.errors import ReviewError
from tests.servers import RedisServer, free_port, wait_until

HOLD = """
import pathlib, sys
from review.connection import connect
with connect(None, pathlib.Path(sys.argv[1])) as redis:
    redis.set("kept", "yes")
    print(flush=True)
    sys.stdin.read()
"""


def server_runs(home):
    return (home / "redis/redis.sock").exists()


def test_commands_share_one_server_and_the_last_one_stops_it(tmp_path):
    with connect(None, tmp_path) as first:
        with connect(None, tmp_path) as second:
            assert first.info()["process_id"] == second.info()["process_id"]
        assert first.info()["tcp_port"] == 0
        assert risk_of_loss(first) is None
    assert not server_runs(tmp_path)


def test_commands_that_come_and_go_at_once_lose_no_write(tmp_path):
    def visit(_):
        with connect(None, tmp_path) as redis:
            return redis.incr("visits")

    with ThreadPoolExecutor(3) as pool:
        assert sorted(pool.map(visit, range(30))) == list(range(1, 31))
    assert not server_runs(tmp_path)


def test_a_killed_command_leaves_no_server_behind(tmp_path):
    with subprocess.Popen(
        [sys.executable, "-c", HOLD, tmp_path], stdin=subprocess.PIPE, stdout=subprocess.PIPE
    ) as user:
        user.stdout.readline()
        user.kill()
    wait_until(lambda: not server_runs(tmp_path))
    with connect(None, tmp_path) as redis:
        assert redis.get("kept") == b"yes"


def test_a_killed_server_comes_back_with_its_data(tmp_path):
    def read():
        with suppress(RedisConnectionError):
            return redis.get("kept")

    with connect(None, tmp_path) as redis:
        redis.set("kept", "yes")
        os.kill(redis.info()["process_id"], signal.SIGKILL)
        assert wait_until(read) == b"yes"


def test_data_moves_between_the_bundled_server_and_the_one_on_path(tmp_path, monkeypatch):
    for expected, path in enumerate(["", os.environ["PATH"], ""], 1):
        monkeypatch.setenv("PATH", path)
        with connect(None, tmp_path) as redis:
            assert redis.incr("opened") == expected


def test_a_home_too_long_for_a_socket_address_works(tmp_path):
    with connect(None, tmp_path / ("deep" * 40)) as redis:
        assert redis.ping()


def test_damaged_data_is_reported_with_the_log(tmp_path):
    with connect(None, tmp_path) as redis:
        redis.set("a", "b")
    next(tmp_path.glob("redis/appendonlydir/*.incr.aof")).write_text("not a log\n")
    with pytest.raises(ReviewError, match=r"redis\.log"), connect(None, tmp_path):
        pass


def test_an_unreachable_server_is_reported_without_its_password(tmp_path):
    with pytest.raises(ReviewError) as error, connect(f"redis://:secret@127.0.0.1:{free_port()}", tmp_path):
        pass
    assert "refused" in str(error.value) and "secret" not in str(error.value)


@pytest.mark.parametrize(
    ("options", "mend"),
    [
        (("--appendonly", "no"), "appendonly yes"),
        (("--maxmemory", "1gb", "--maxmemory-policy", "allkeys-lru"), "noeviction"),
    ],
)
def test_a_server_that_can_lose_posts_is_found_out(tmp_path, options, mend):
    with RedisServer(tmp_path, *options) as server, connect(server.url, tmp_path) as redis:
        assert mend in risk_of_loss(redis)
