"""A steady stream through Kafka in the default mode: the time from a post's sending to the queue, and the memory.

The n-th post counts as arrived when the queue has seen n posts. With `--minutes 20` this is the soak.
"""

import argparse
import time
from concurrent.futures import ThreadPoolExecutor
from itertools import batched
from pathlib import Path

import numpy as np

from benchmarks import harness, system
from connectors.batch import Stamper
from connectors.post import Post
from connectors.producer import KafkaSink
from tests.servers import wait_until

NAME = "live"
PARTS = 5  # of the run, each with a row


def send(sink, texts, rate, size):
    """Return when each post was due, so that a late sender cannot hide a delay."""
    start, due = time.monotonic(), []
    for group in batched(texts, size, strict=False):
        moment = start + len(due) / rate
        time.sleep(max(0, moment - time.monotonic()))
        sink.send([Post(text, str(len(due) + n)) for n, text in enumerate(group)])
        due += [moment] * len(group)
    sink.flush()
    return np.array(due)


def megabytes(process):
    return int(Path(f"/proc/{process.pid}/statm").read_text().split()[1]) * 4096 / 2**20


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", help="a folder of corpora, for real everyday posts")
    parser.add_argument("--minutes", type=float, default=1)
    parser.add_argument("--rate", type=int, default=1000, help="posts a second")
    parser.add_argument("--record", type=int, default=10, help="posts a record")
    args = parser.parse_args()
    count = int(args.minutes * 60 * args.rate)
    # Made before the clock starts, or the making would count as delay.
    texts = list(harness.distinct_texts(harness.everyday_texts(args.data), count))
    with system.running() as running, KafkaSink(running.topic(NAME), Stamper(NAME)) as sink:
        worker, desk = running.start(NAME, "worker", one_core=True), running.desk(NAME)
        sink.send([Post("The worker is ready when it has seen this.", "first")])
        wait_until(lambda: desk.stats().seen)
        with ThreadPoolExecutor(1) as pool:
            sending, polls = pool.submit(send, sink, texts, args.rate, args.record), [(0, 0, 0)]
            while polls[-1][0] < count and not (sending.done() and sending.exception()):
                assert worker.poll() is None
                time.sleep(0.01)  # faster polling would slow what it measures
                polls.append((desk.stats().seen - 1, time.monotonic(), megabytes(worker)))
    seen, moments, memory = np.array(polls).T
    arrivals = np.searchsorted(seen, np.arange(1, count + 1))
    waits = 1000 * (moments[arrivals] - sending.result())
    parts = {f"part {n} of {PARTS}": rows for n, rows in enumerate(np.array_split(np.arange(count), PARTS), 1)}
    rows = [
        [name, *(f"{ms:.0f}" for ms in np.quantile(waits[rows], [0.5, 0.99, 1])), f"{memory[arrivals[rows]].max():.0f}"]
        for name, rows in (parts | {f"all {count:,} posts": slice(None)}).items()
    ]
    harness.print_rows(["", "median ms", "p99", "worst", "worker's MB"], rows)


if __name__ == "__main__":
    main()
