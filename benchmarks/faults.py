"""The fault run. Each round replays a file through Kafka, breaks something in mid-stream, and accounts for every post.

A moderator decides posts all the while. A worker that exits is started again, as Compose or Kubernetes would.
"""

import argparse
import random
import time
from contextlib import closing, suppress
from itertools import cycle, islice

import msgspec
from kafka import KafkaProducer
from redis import RedisError

from benchmarks import harness, system
from connectors.post import Post
from models.bundle import Bundle
from models.detector import Detector
from models.training.writing import write_bundle
from review.errors import ReviewError
from review.records import Filter
from tests.servers import wait_until

NAME = "faults"
ROUND_SECONDS = 6
OUTAGE_SECONDS = 3  # longer than the worker waits between commits
POISON = (b"\xff\xfe", None, b"{", b'{"text": 1}', b"[" * 100_000, b'{"text": "%s"}' % (b"a" * 200_000))


class Run:
    def __init__(self, system):
        self.system, self.desk = system, system.desk(NAME)
        self.models = [Bundle().folder, _stricter(Bundle(), system.folder / "stricter")]
        self.sent = self.poisoned = 0
        self.flagged = {}  # by key, the models that flag the post
        self.decided, self.pulled_again = set(), 0
        self.workers = [self.worker()]

    def worker(self):
        return self.system.start(NAME, "worker", "--mode", "fast", "--model", self.models[0])

    def replay(self):
        return self.system.start(NAME, "replay", self.file, "--rate", self.rate)

    def round(self, fault, texts):
        before, posts = self.sent, [Post(text, str(self.sent + n)) for n, text in enumerate(texts, 1)]
        for detector in (Detector.load(folder, "fast") for folder in self.models):
            for row in detector.score(texts).flagged.nonzero()[0]:
                self.flagged.setdefault(posts[row].key, set()).add(detector.name)
        self.file = harness.write_posts(self.system.folder / f"{before}.jsonl", texts, first=before + 1, accounts=True)
        self.sent, self.rate = before + len(texts), len(texts) / ROUND_SECONDS
        self.replaying = self.replay()
        wait_until(lambda: self.tend() > before + len(texts) // 5)
        fault(self)
        wait_until(lambda: self.tend() >= self.sent and self.desk.stats().dead_letters >= self.poisoned, seconds=300)
        assert self.replaying.wait(60) == 0
        return self.audit()

    def tend(self):
        """Restart workers, decide a post, and return how many have been seen."""
        self.workers = [worker if worker.poll() is None else self.worker() for worker in self.workers]
        with suppress(RedisError, ReviewError):
            for item in self.desk.pull("mod_1"):
                self.pulled_again += item.id in self.decided
                self.decided.add(self.desk.decide(item.id, "uphold", "mod_1").id)
            return self.desk.stats().seen
        return 0

    def audit(self):
        stats = self.desk.stats()
        items = [item for state in ("pending", "claimed", "decided") for item in self.desk.items(Filter(state=state))]
        queued = {item.id: item for item in items}
        # Whether a post that only one of the models flags is queued depends on when it was scored.
        due = {key for key, models in self.flagged.items() if len(models) == len(self.models)}
        return {
            "lost": max(0, self.sent - stats.seen) + len(due - queued.keys()),
            "doubled": max(0, stats.seen - self.sent) + stats.flagged - len(queued) + self.pulled_again,
            "wrongly queued": sum(item.model not in self.flagged.get(item.id, ()) for item in items),
            "decisions lost": sum(id not in queued or queued[id].state != "upheld" for id in self.decided),
            "dead letters miscounted": abs(stats.dead_letters - self.poisoned),
        }


def _stricter(bundle, folder):
    manifest = msgspec.structs.replace(bundle.manifest, thresholds=dict.fromkeys(bundle.manifest.thresholds, 0.9))
    write_bundle(folder, manifest, {name: bundle.read(name) for name in manifest.files})
    return folder


def kill_worker(run):
    run.workers[0].kill()


def kill_connector(run):
    run.replaying.kill()
    if run.replaying.wait():  # else it had finished, and would start again from the top
        run.replaying = run.replay()


def _outage(server):
    server.kill()
    time.sleep(OUTAGE_SECONDS)
    server.start()


def kill_redis(run):
    _outage(run.system.store)


def kill_broker(run):
    _outage(run.system.kafka)


def worker_joins_and_leaves(run):
    def members():
        return len(admin.describe_groups([NAME])[NAME]["members"])

    run.workers.append(run.worker())
    with run.system.topic(NAME).cluster.admin() as admin:
        wait_until(lambda: run.tend() and members() == 2)
    leaving = run.workers.pop(0)
    leaving.terminate()
    leaving.wait(25)


def redis_out_of_memory(run):
    run.system.redis.config_set("maxmemory", 1)
    time.sleep(OUTAGE_SECONDS)
    run.system.redis.config_set("maxmemory", 0)


def poison_records(run):
    with closing(KafkaProducer(bootstrap_servers=run.system.kafka.address)) as producer:
        for value in POISON:
            producer.send(NAME, value, key=random.randbytes(4)).get(60)
    run.poisoned += len(POISON)


def sigterm_while_redis_is_down(run):
    run.system.store.kill()
    time.sleep(1)  # so that the worker holds a batch
    run.workers[0].terminate()
    run.workers[0].wait(25)  # Kubernetes allows 30 seconds
    run.system.store.start()


def swap_model(run):
    run.models.reverse()
    run.workers[0].terminate()


FAULTS = (
    kill_worker,
    kill_connector,
    kill_redis,
    kill_broker,
    worker_joins_and_leaves,
    redis_out_of_memory,
    poison_records,
    sigterm_while_redis_is_down,
    swap_model,
)


def fault_run(posts, faults):
    """Yield each fault's name, the run so far, and the count of each thing that must not happen."""
    texts = harness.distinct_texts(3 * harness.example_texts("0") + harness.example_texts("1"), posts)
    with system.running() as running:
        run = Run(running)
        for fault in islice(cycle(FAULTS), faults):
            errors = run.round(fault, list(islice(texts, -(-posts // faults))))
            yield fault.__name__.replace("_", " "), run, errors


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--posts", type=int, default=1_000_000)
    parser.add_argument("--faults", type=int, default=20)
    args = parser.parse_args()
    failed = False
    for name, run, errors in fault_run(args.posts, args.faults):
        figures = {"posts": run.sent, "queued": run.desk.stats().flagged, "decided": len(run.decided)} | errors
        print(f"{name}: " + ", ".join(f"{count:,} {what}" for what, count in figures.items()), flush=True)
        failed |= any(errors.values())
    return failed


if __name__ == "__main__":
    raise SystemExit(main())
