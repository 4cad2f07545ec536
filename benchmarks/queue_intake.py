"""How fast scored posts go into Redis, by the share that is flagged and the size of a record."""

import argparse
import tempfile
import time

from redis import Redis

from benchmarks.harness import print_rows
from benchmarks.queue_posts import scored_batches
from review.desk import Desk
from review.intake import Intake
from tests.servers import RedisServer

POSTS_A_CALL = 2000


def server_cpu(redis):
    used = redis.info("cpu")
    return used["used_cpu_user"] + used["used_cpu_sys"]


def measure(redis, count, flagged_share, batch_size):
    redis.flushall()
    batches, step = list(scored_batches(count, flagged_share, batch_size, "default")), POSTS_A_CALL // batch_size
    start = time.perf_counter(), time.process_time(), server_cpu(redis)
    for first in range(0, len(batches), step):
        Intake(redis).store(batches[first : first + step])
    end = time.perf_counter(), time.process_time(), server_cpu(redis)
    seconds, python, server = (after - before for before, after in zip(start, end, strict=True))
    assert Desk(redis).stats().seen == count
    costs = (f"{cpu / count * 1e6:.1f}" for cpu in (python, server))
    return f"{flagged_share:.0%}", batch_size, f"{count / seconds:,.0f}", *costs


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--posts", type=int, default=100_000)
    count = parser.parse_args().posts
    with tempfile.TemporaryDirectory() as folder, RedisServer(folder) as server, Redis.from_url(server.url) as redis:
        rows = [measure(redis, count, share, size) for share, size in ((0.03, 500), (0.03, 1), (0.5, 500))]
    print_rows(("flagged", "posts a record", "posts/s", "Python CPU µs a post", "Redis CPU µs a post"), rows)


if __name__ == "__main__":
    main()
