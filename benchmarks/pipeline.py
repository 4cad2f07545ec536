"""Kafka to Faust to Redis: in fast mode beside a Faust agent that does nothing, and in the default mode beside `score`.

Each worker reads a topic that is already full, on one core, and is timed from its first post to its last.
Posts have authors and targets, so that flagged ones form cases.
"""

import argparse
import json
import subprocess
import sys
import time
from contextlib import closing

from kafka import KafkaProducer

from benchmarks import harness, system
from tests.servers import wait_until


def fill_one_post_a_record(running, name, texts):
    running.topic(name).create()
    with closing(KafkaProducer(bootstrap_servers=running.kafka.address, linger_ms=20)) as producer:
        for send in [producer.send(name, json.dumps({"text": text}).encode()) for text in texts]:
            send.get(120)


def idle_rate(running, name, count):
    command = [sys.executable, "-m", "benchmarks.idle_agent", running.kafka.address, name, str(count), running.folder]
    return float(subprocess.check_output(command, preexec_fn=harness.on_one_core))


def worker_rate(running, name, count, mode, workers=1):
    """Posts a second. Several workers share the machine's cores with the broker and Redis."""
    desk = running.desk(name)
    for _ in range(workers):
        running.start(name, "worker", "--mode", mode, one_core=workers == 1)
    first = wait_until(lambda: desk.stats().seen, pause=0.01)
    start = time.perf_counter()
    wait_until(lambda: desk.stats().seen >= count, seconds=3600, pause=0.02)
    rate = (count - first) / (time.perf_counter() - start)
    running.stop_commands()
    return rate


def score_rate(posts, count):
    """Less its start-up, as the worker's is."""
    command = [*harness.UPSTANDER, "score", "--json"]
    start_up, whole = (harness.time_process([*command, *what]).seconds for what in (["--text", "Hello"], [posts]))
    return count / (whole - start_up)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", help="a folder of corpora, for real everyday posts")
    parser.add_argument("--posts", type=int, default=1_000_000)
    args = parser.parse_args()
    everyday, few = harness.everyday_texts(args.data), args.posts // 10
    with system.running() as running:

        def measure(name, texts, count, mode, workers=1):
            posts = harness.write_posts(running.folder / "p.jsonl", harness.distinct_texts(texts, count), accounts=True)
            running.fill(name, posts)
            return worker_rate(running, name, count, mode, workers)

        fill_one_post_a_record(running, "single", harness.distinct_texts(everyday, few))
        fast = {
            "Faust doing nothing, one post a record": idle_rate(running, "single", few),
            "worker, everyday posts": measure("everyday", everyday, args.posts, "fast"),
            "worker, attacks": measure("attacks", harness.example_texts("1"), few, "fast"),
            "worker, one post a record": worker_rate(running, "single", few, "fast"),
        }
        one, two = (measure(f"by-{workers}", everyday, 2 * few, "accurate", workers) for workers in (1, 2))
        accurate = {"score": score_rate(running.folder / "p.jsonl", 2 * few), "one worker": one, "two workers": two}
    for title, rates in (("fast mode", fast), ("default mode", accurate)):
        peer = next(iter(rates.values()))
        rows = [[name, f"{rate:,.0f}", f"{rate / peer:.2f}x"] for name, rate in rates.items()]
        harness.print_rows([title, "posts a second", "speed"], rows)


if __name__ == "__main__":
    main()
