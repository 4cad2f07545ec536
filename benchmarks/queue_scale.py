"""The desk with 1,000,000 queued posts against 1,000, and 50 moderators at once.

Two Redis servers are timed in turn. They sync to disk once a second, so that the disk does not hide a difference.
"""

import argparse
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from statistics import median

from redis import Redis

from benchmarks.harness import print_rows
from benchmarks.queue_posts import scored_batches
from review.desk import Desk
from review.intake import Intake
from review.records import Filter
from tests.servers import RedisServer, wait_until

SMALL = 1000
ROUNDS = 200
MODERATORS = 50


def fill(redis, count):
    """Returns the bytes of Redis memory for each post."""
    before = redis.info("memory")["used_memory"]
    for batch in scored_batches(count, 1.0, 1000, "default"):
        Intake(redis).store([batch])
    wait_until(lambda: not redis.info("persistence")["aof_rewrite_in_progress"], seconds=600)
    assert Desk(redis).stats().pending == count
    return (redis.info("memory")["used_memory"] - before) / count


def one_round(desk, cursor, times):
    """Leaves the queue as it found it."""

    def timed(name, request, *arguments, **options):
        start = time.perf_counter()
        result = request(*arguments, **options)
        times.setdefault(name, []).append(time.perf_counter() - start)
        return result

    [item] = timed("pull", desk.pull, "mod_1")
    timed("decide", desk.decide, item.id, "uphold", "mod_1")
    timed("undo", desk.undo, "mod_1")
    [item] = timed("pull, opted out of 98%", desk.pull, "mod_1", without=("ethnicity", "gender", "religion", "other"))
    desk.release(item.id, "mod_1")
    timed("list 50", desk.page)
    timed("list 50, a later page", desk.page, cursor=cursor)
    timed("list 10 of a rare category", desk.page, Filter(category="age"), limit=10)
    timed("list 50 at the most attacked target", desk.page, Filter(target="target_1"))
    timed("list 10 cases", desk.cases, limit=10)
    timed("stats", desk.stats)
    timed("dashboard", desk.dashboard)
    if len(times["pull"]) % 10 == 1:
        timed("search page, no match (reads up to 20,000)", desk.page, Filter(search="no such words"))


def moderate_at_once(desk, most):
    def work(name):
        pulled = []
        while len(pulled) < most // MODERATORS and (items := desk.pull(name)):
            pulled.append(desk.decide(items[0].id, "uphold", name, leased=True).id)
        return pulled

    start = time.perf_counter()
    with ThreadPoolExecutor(MODERATORS) as pool:
        pulled = [id for share in pool.map(work, (f"mod_{n}" for n in range(MODERATORS))) for id in share]
    rate = len(pulled) / (time.perf_counter() - start)
    shared = len(pulled) - len(set(pulled))
    print(
        f"\n{MODERATORS} moderators pulled and decided {len(pulled):,} posts, {rate:,.0f} a second; shared: {shared}."
    )
    return shared


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--posts", type=int, default=1_000_000)
    large = parser.parse_args().posts
    with ExitStack() as stack:
        desks = []
        for count in (SMALL, large):
            folder = stack.enter_context(tempfile.TemporaryDirectory())
            server = stack.enter_context(RedisServer(folder, "--appendfsync", "everysec"))
            redis = stack.enter_context(Redis.from_url(server.url, socket_timeout=60))
            print(f"Redis bytes a queued post, at {count:,}: {fill(redis, count):,.0f}\n", flush=True)
            desks.append((Desk(redis), Desk(redis).page(limit=SMALL // 2).next, {}))
        for _ in range(ROUNDS):
            for desk in desks:
                one_round(*desk)
        few, many = ({name: 1000 * median(seconds) for name, seconds in times.items()} for _, _, times in desks)
        rows = [(name, f"{few[name]:.2f}", f"{many[name]:.2f}", f"{many[name] / few[name]:.2f}") for name in few]
        print_rows(("request", f"median ms at {SMALL:,}", f"at {large:,}", "ratio"), rows)
        return moderate_at_once(desks[1][0], 20_000)


if __name__ == "__main__":
    sys.exit(bool(main()))
