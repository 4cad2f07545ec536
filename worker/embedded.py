"""The transport when there is no Kafka: a function call."""

import uuid
from collections.abc import Sequence

from connectors.batch import Batch
from connectors.post import Post
from worker.pipeline import Pipeline


class EmbeddedSink:
    def __init__(self, pipeline: Pipeline, queue: str, run: str | None = None) -> None:
        self._pipeline = pipeline
        self._queue = queue
        self._run = run

    def send(self, posts: Sequence[Post]) -> None:
        if posts:
            self._pipeline.process([Batch(uuid.uuid4().hex, self._queue, posts, self._run)])

    def flush(self) -> None:
        """Nothing waits: `send` returns once Redis has the posts."""
