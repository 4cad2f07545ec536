"""What the worker tells Prometheus."""

import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress

import numpy as np
from prometheus_client import CollectorRegistry, Counter, Histogram, ProcessCollector
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, Metric
from prometheus_client.registry import Collector
from redis import Redis, RedisError

from models.verdict import Verdicts
from review.desk import Desk
from review.errors import ReviewError
from review.intake import Scored
from review.layout import QUEUES
from worker.progress import Progress

LATENCIES = (0.01, 0.025, 0.05, 0.075, 0.1, 0.15, 0.2, 0.3, 0.4, 0.5, 1, 2.5, 10, 60, 600)


class Metrics:
    def __init__(self, progress: Progress, redis: Redis) -> None:
        self.registry = CollectorRegistry()
        self.registry.register(_State(progress, redis))
        ProcessCollector(registry=self.registry)

        def counter(name: str, meaning: str, *labels: str) -> Counter:
            return Counter(f"upstander_{name}", meaning, labels, registry=self.registry)

        self._posts = counter("posts", "Posts and edits scored")
        self._flagged = counter("flagged", "Posts and edits flagged")
        self._unsupported = counter("unsupported_language", "Posts in a language that has no model")
        self._dead_letters = counter("dead_letters", "Records that could not be read")
        self._stages = counter("stage_posts", "Posts that reached each model", "stage")
        self._latency = Histogram(
            "upstander_latency_seconds", "From a record's sending to Redis", buckets=LATENCIES, registry=self.registry
        )

    def count(self, scored: Sequence[Scored], sent_at: Iterable[float]) -> None:
        now = time.time()
        for moment in sent_at:
            self._latency.observe(now - moment)
        self._dead_letters.inc(sum(len(batch.dead_letters) for batch, _ in scored))
        for batch, verdicts in scored:
            self._count_posts(np.array([post.kind != "delete" for post in batch.posts], bool), verdicts)

    def _count_posts(self, kept: np.ndarray, verdicts: Verdicts) -> None:
        self._posts.inc(_count(kept))
        self._flagged.inc(_count(kept & verdicts.flagged))
        self._unsupported.inc(_count(kept & ~verdicts.language_supported))
        for name, stage in verdicts.stages.items():
            self._stages.labels(name).inc(_count(kept & ~np.isnan(stage)))


def _count(mask: np.ndarray) -> int:
    return int(np.count_nonzero(mask))


class _State(Collector):
    """Read at each scrape. Every worker of a group reports the same lag and backlog."""

    def __init__(self, progress: Progress, redis: Redis) -> None:
        self._progress, self._redis = progress, redis

    def collect(self) -> Iterator[Metric]:
        progress = self._progress
        yield GaugeMetricFamily("upstander_healthy", "Whether the worker makes progress", not progress.trouble())
        yield CounterMetricFamily("upstander_expired_records", "Records that Kafka removed unread", progress.expired)
        lag = GaugeMetricFamily("upstander_lag_records", "Records that wait in Kafka", labels=["partition"])
        for partition, offsets in progress.offsets.items():
            lag.add_metric([str(partition)], offsets.lag)
        yield lag
        backlog = GaugeMetricFamily("upstander_backlog_posts", "Posts that wait for a decision", labels=["queue"])
        age = GaugeMetricFamily("upstander_backlog_age_seconds", "The longest of those waits", labels=["queue"])
        with suppress(RedisError, ReviewError):  # an outage shows in `healthy`, and must not hide the rest
            for queue in map(bytes.decode, self._redis.sscan_iter(QUEUES)):
                stats = Desk(self._redis, queue).stats()
                backlog.add_metric([queue], stats.pending + stats.claimed)
                age.add_metric([queue], stats.oldest_seconds or 0)
        yield from (backlog, age)
