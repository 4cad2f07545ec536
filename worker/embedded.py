"""The transport when there is no Kafka: a function call."""

from collections.abc import Sequence

from connectors.batch import Stamper
from connectors.post import Post
from worker.pipeline import Pipeline


class EmbeddedSink:
    refused = 0

    def __init__(self, pipeline: Pipeline, stamper: Stamper) -> None:
        self._pipeline = pipeline
        self._stamper = stamper

    def send(self, posts: Sequence[Post]) -> None:
        if posts:
            self._pipeline.process([self._stamper.stamp(posts)])

    def flush(self) -> None:
        """Nothing waits: `send` returns once Redis has the posts."""
