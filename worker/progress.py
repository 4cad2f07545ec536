"""Watches the worker from outside Faust, through the offsets that the broker holds."""

import logging
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

from connectors.errors import ConnectorError
from connectors.topic import Offsets, Topic

log = logging.getLogger(__name__)


class Progress:
    def __init__(self, topic: Topic, group: str, stall_seconds: float) -> None:
        self._topic, self._group, self._stall_seconds = topic, group, stall_seconds
        self.offsets: dict[int, Offsets] = {}
        self.expired = 0  # records that Kafka's retention removed before the group read them
        self._assigned: frozenset[int] = frozenset()
        self._step_began: float | None = None
        self._polled = self._moved = time.monotonic()

    def assign(self, partitions: frozenset[int]) -> None:
        self._assigned, self._moved = partitions, time.monotonic()

    @contextmanager
    def step(self) -> Iterator[None]:
        self._step_began = time.monotonic()
        yield
        self._step_began, self._moved = None, time.monotonic()

    def trouble(self) -> str | None:
        """Why the worker is not healthy."""
        long_ago = time.monotonic() - self._stall_seconds
        if (began := self._step_began) and began < long_ago:
            return "a batch is not getting into Redis"
        if self._polled < long_ago:
            return "Kafka does not answer"
        return "records wait in Kafka and none is being read" if self._moved < long_ago else None

    def start(self) -> None:
        """Look once before the worker moves any offset, then keep looking."""
        with self._topic.cluster.admin() as admin:
            self._note(self._topic.offsets(admin, self._group))
        threading.Thread(target=self._keep_looking, name="progress", daemon=True).start()

    def _keep_looking(self) -> None:
        pause = min(5, self._stall_seconds / 4)
        while True:
            try:
                with self._topic.cluster.admin() as admin:
                    while True:
                        time.sleep(pause)
                        self._note(self._topic.offsets(admin, self._group))
            except ConnectorError as error:
                log.warning("%s", error)
                time.sleep(pause)

    def _note(self, offsets: dict[int, Offsets]) -> None:
        for partition, now in offsets.items():
            counted = self.offsets[partition].first if partition in self.offsets else 0
            if now.committed is not None and (lost := now.first - max(now.committed, counted)) > 0:
                self.expired += lost
                log.error(
                    "Kafka's retention removed %d records of partition %d before they were read.", lost, partition
                )
        self.offsets, self._polled = offsets, time.monotonic()
        # A transaction's marker takes an offset that no reader ever commits.
        if all(now.lag <= 1 for partition, now in offsets.items() if partition in self._assigned):
            self._moved = self._polled
