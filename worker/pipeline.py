"""The way of a post: scored by the models, then stored for review. Kafka and embedded runs both come through here."""

import logging
import time
from collections.abc import Sequence

import redis.exceptions as errors
from redis import Redis

from connectors.batch import Batch
from models.detector import Detector
from models.verdict import Verdicts
from review.intake import Intake

log = logging.getLogger(__name__)

# Down, restarting, full or failing over: all of these pass, and storing again is safe.
PASSING_FAULTS = (errors.ConnectionError, errors.TimeoutError, errors.OutOfMemoryError, errors.ReadOnlyError)
LONGEST_PAUSE = 5.0


class Pipeline:
    def __init__(self, detector: Detector, redis: Redis) -> None:
        self._detector = detector
        self._intake = Intake(redis)

    def process(self, batches: Sequence[Batch]) -> None:
        """Return only when Redis has every batch, however long it is away."""
        pause = 0.1
        while True:
            try:
                for queue in {batch.queue for batch in batches}:
                    self._intake.store(self._score([batch for batch in batches if batch.queue == queue]))
                return
            except PASSING_FAULTS as fault:
                log.warning("Redis did not take a batch (%s); trying again in %.1f s.", str(fault).rstrip("."), pause)
                time.sleep(pause)
                pause = min(2 * pause, LONGEST_PAUSE)

    def _score(self, batches: Sequence[Batch]) -> list[tuple[Batch, Verdicts]]:
        """Score one queue's batches in one call: a record may hold a single post."""
        threshold = self._intake.threshold(batches[0].queue)
        posts = [post for batch in batches for post in batch.posts]
        verdicts = self._detector.score([post.text for post in posts], [post.language for post in posts], threshold)
        scored, start = [], 0
        for batch in batches:
            scored.append((batch, verdicts[start : start + len(batch.posts)]))
            start += len(batch.posts)
        return scored
