"""Sends posts to Kafka, many to a record.

kafka-python has no back-pressure, and its `flush` succeeds when sends have failed. So this keeps each send's future,
waits for the oldest when too many are open, and checks every one.
"""

import logging
from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any, Self

from kafka import KafkaProducer
from kafka.errors import KafkaError

from connectors import record
from connectors.batch import Stamper
from connectors.errors import ConnectorError
from connectors.post import Post
from connectors.topic import Topic

log = logging.getLogger(__name__)

OPEN_RECORDS = 32
DELIVERY_SECONDS = 120


class _Producer(KafkaProducer):
    def flush(self, timeout: float | None = None) -> None:
        """Only `close` calls this, and with the broker away it would raise and leave the producer open."""


class KafkaSink:
    """For one thread at a time."""

    def __init__(self, topic: Topic, stamper: Stamper, delivery_seconds: float = DELIVERY_SECONDS) -> None:
        self.refused = 0
        self._topic = topic
        self._stamper = stamper
        self._delivery_seconds = delivery_seconds
        self._open: deque[Any] = deque()

    def __enter__(self) -> Self:
        self._topic.create()
        milliseconds = int(self._delivery_seconds * 1000)
        with self._reporting():
            self._producer = _Producer(
                **self._topic.cluster.client_options,
                acks="all",
                delivery_timeout_ms=milliseconds,
                request_timeout_ms=milliseconds // 4,
                max_block_ms=milliseconds,
                reconnect_backoff_max_ms=2000,
                metrics_enabled=False,
            )
        return self

    def __exit__(self, *_: object) -> None:
        self._producer.close(timeout=0)

    def send(self, posts: Sequence[Post]) -> None:
        with self._reporting():
            for part, value in record.pack(posts):
                batch = self._stamper.stamp(part)
                if len(value) > record.MAX_RECORD_BYTES:
                    self.refused += 1
                    log.warning("Post %.80s is left out: it is over %d bytes.", part[0].id, record.MAX_RECORD_BYTES)
                    continue
                self._confirm(leave=OPEN_RECORDS - 1)
                self._open.append(self._producer.send(self._topic.name, value, headers=record.headers_of(batch)))

    def flush(self) -> None:
        with self._reporting():
            self._confirm(leave=0)

    def _confirm(self, leave: int) -> None:
        while len(self._open) > leave:
            self._open[0].get(timeout=self._delivery_seconds)
            self._open.popleft()

    @contextmanager
    def _reporting(self) -> Iterator[None]:
        try:
            yield
        except KafkaError as error:
            # The caller learns that nothing since its last flush is safe, and may send it again.
            self._open.clear()
            raise ConnectorError(
                f"Kafka at {self._topic.cluster.bootstrap} did not confirm the posts ({type(error).__name__}); "
                "check the broker, then run this again."
            ) from error
