"""Kafka to Faust to Redis, beside a Faust agent that does nothing with one post a record.

Each reads a topic that is already full, on one core, and is timed from its first post to its last.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from contextlib import closing
from pathlib import Path

from kafka import KafkaProducer
from redis import Redis

from benchmarks import harness
from connectors.topic import Topic
from review.desk import Desk
from tests.servers import KafkaServer, RedisServer, wait_until


def fill_one_post_a_record(kafka, topic, texts):
    Topic(kafka.address, topic, partitions=6).create()
    with closing(KafkaProducer(bootstrap_servers=kafka.address, linger_ms=20)) as producer:
        sends = [producer.send(topic, json.dumps({"text": text}).encode()) for text in texts]
        for send in sends:
            send.get(120)


def fill_by_replay(kafka, topic, texts, folder):
    """Authors and targets make flagged posts form cases."""
    path = folder / "posts.jsonl"
    with path.open("w") as file:
        for n, text in enumerate(texts):
            who = {"author": f"user_{n % 100_003}", "targets": [f"user_{n * n % 5003}"], "time": 1.77e9 + n / 100}
            file.write(json.dumps({"id": str(n), "text": text, **who}) + "\n")
    where = ["--kafka", kafka.address, "--topic", topic, "--queue", topic, "--home", folder]
    harness.time_process([*harness.UPSTANDER, "replay", path, *where])


def idle_rate(kafka, topic, count):
    command = [sys.executable, "-m", "benchmarks.idle_agent", kafka.address, topic, str(count)]
    return float(subprocess.check_output(command, preexec_fn=harness.on_one_core))


def worker_rate(kafka, store, topic, count, mode):
    """Return posts a second, and the share flagged."""
    where = ["--kafka", kafka.address, "--topic", topic, "--group", topic, "--queue", topic, "--redis", store.url]
    desk = Desk(Redis.from_url(store.url), topic)
    with subprocess.Popen(
        [*harness.UPSTANDER, "worker", "--mode", mode, *where],
        env=os.environ | harness.ONE_THREAD,
        preexec_fn=harness.on_one_core,
    ) as worker:
        try:
            first = wait_until(lambda: desk.stats().seen, pause=0.01)
            start = time.perf_counter()
            wait_until(lambda: desk.stats().seen >= count, seconds=1800, pause=0.02)
            return (count - first) / (time.perf_counter() - start), desk.stats().flagged / count
        finally:
            worker.kill()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", help="a folder of corpora, for real everyday posts")
    parser.add_argument("--posts", type=int, default=1_000_000)
    parser.add_argument("--mode", default="fast")
    args = parser.parse_args()
    everyday, few = harness.everyday_texts(args.data), args.posts // 10
    streams = {
        "everyday": (everyday, args.posts),
        "attacks": (harness.example_texts(label="1"), few),
    }
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        with KafkaServer(folder / "kafka") as kafka, RedisServer(folder / "redis") as store:
            fill_one_post_a_record(kafka, "single", harness.distinct_texts(everyday, few))
            for topic, (texts, count) in streams.items():
                fill_by_replay(kafka, topic, harness.distinct_texts(texts, count), folder)
            peer = idle_rate(kafka, "single", few)
            rows = [["Faust doing nothing, one post a record", "", f"{peer:,.0f}", "1.0x"]]
            for name, topic, count in (
                ("worker, everyday posts", "everyday", args.posts),
                ("worker, attacks", "attacks", few),
                ("worker, one post a record", "single", few),
            ):
                rate, flagged = worker_rate(kafka, store, topic, count, args.mode)
                rows.append([name, f"{flagged:.1%}", f"{rate:,.0f}", f"{rate / peer:.1f}x"])
    harness.print_rows(["", "flagged", "posts a second", "speed"], rows)


if __name__ == "__main__":
    main()
