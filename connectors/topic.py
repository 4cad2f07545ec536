"""The Kafka topic that posts travel on."""

import time
from contextlib import suppress
from dataclasses import dataclass

from kafka import KafkaAdminClient, TopicPartition
from kafka.admin import OffsetSpec
from kafka.errors import RetriableError, TopicAlreadyExistsError

from connectors.cluster import Cluster

_SETTLING_SECONDS = 30


@dataclass(frozen=True)
class Offsets:
    """Where a group of workers stands in one partition."""

    first: int
    committed: int | None
    end: int

    @property
    def lag(self) -> int:
        return max(0, self.end - max(self.first, self.committed or 0))


@dataclass(frozen=True)
class Topic:
    cluster: Cluster
    name: str
    partitions: int  # if it has to be created

    def create(self) -> None:
        """Create it unless it exists, with the cluster's default replication."""
        with self.cluster.admin() as admin, suppress(TopicAlreadyExistsError):
            # Looking first needs no right to create topics.
            if self.name not in admin.list_topics():
                admin.create_topics({self.name: {"num_partitions": self.partitions}}, wait_for_metadata=True)

    def offsets(self, admin: KafkaAdminClient, group: str) -> dict[int, Offsets]:
        """A new cluster or topic takes a moment to choose its coordinator and leaders."""
        deadline = time.monotonic() + _SETTLING_SECONDS
        while True:
            try:
                return self._offsets(admin, group)
            except RetriableError:
                if time.monotonic() > deadline:
                    raise
                time.sleep(0.1)

    def _offsets(self, admin: KafkaAdminClient, group: str) -> dict[int, Offsets]:
        [description] = admin.describe_topics([self.name])
        parts = [TopicPartition(self.name, part["partition_index"]) for part in description["partitions"]]
        # Committed last: then it is below `first` only if records really went unread.
        first, end = (
            admin.list_partition_offsets(dict.fromkeys(parts, side))
            for side in (OffsetSpec.EARLIEST, OffsetSpec.LATEST)
        )
        committed = {part: place.offset for part, place in admin.list_group_offsets(group)[group].items()}
        return {part.partition: Offsets(first[part].offset, committed.get(part), end[part].offset) for part in parts}
