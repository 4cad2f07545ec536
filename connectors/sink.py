"""Where a connector hands its posts: Kafka, or the pipeline in the same process."""

from collections.abc import Sequence
from typing import Protocol

from connectors.post import Post


class Sink(Protocol):
    refused: int  # posts too large to deliver; each is logged

    def send(self, posts: Sequence[Post]) -> None:
        """Take posts, blocking while too many are on their way. They are not safe until `flush` returns."""

    def flush(self) -> None:
        """Return once everything sent is durable, or raise. Save a cursor only after this."""
