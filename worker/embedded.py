"""The transport when there is no Kafka: the pipeline in this process."""

from collections.abc import Sequence

from connectors.batch import Stamper
from connectors.post import Post
from worker.conveyor import Conveyor
from worker.pipeline import Pipeline


class EmbeddedSink:
    refused = 0

    def __init__(self, pipeline: Pipeline, stamper: Stamper, threads: int | None) -> None:
        self._stamper = stamper
        self._conveyor = Conveyor(pipeline.score, pipeline.store, threads)

    def send(self, posts: Sequence[Post]) -> None:
        if posts:
            self._conveyor.put([self._stamper.stamp(posts)])

    def flush(self) -> None:
        self._conveyor.drain()
