"""The way of a post: scored by the models, then stored for review. Kafka and embedded runs both come through here."""

import logging
import time
from collections.abc import Callable, Sequence

import redis.exceptions as errors
from redis import Redis

from connectors.batch import Batch
from models.routing import Router
from review.intake import Intake, Scored

log = logging.getLogger(__name__)

# Down, restarting, full or failing over: all of these pass, and storing again is safe.
PASSING_FAULTS = (errors.ConnectionError, errors.TimeoutError, errors.OutOfMemoryError, errors.ReadOnlyError)
LONGEST_PAUSE = 5.0


class Pipeline:
    def __init__(self, detector: Router, redis: Redis) -> None:
        self._detector = detector
        self._intake = Intake(redis)

    def score(self, batches: Sequence[Batch]) -> list[Scored]:
        """A queue's batches are scored in one call, since a record may hold a single post."""
        scored = []
        for queue in dict.fromkeys(batch.queue for batch in batches):
            own = [batch for batch in batches if batch.queue == queue]
            posts = [post for batch in own for post in batch.posts]
            threshold = _patiently(self._intake.threshold, queue)
            verdicts = self._detector.score([post.text for post in posts], [post.language for post in posts], threshold)
            start = 0
            for batch in own:
                scored.append((batch, verdicts[start : start + len(batch.posts)]))
                start += len(batch.posts)
        return scored

    def store(self, scored: Sequence[Scored]) -> None:
        """Return only when Redis has every batch, however long it is away."""
        _patiently(self._intake.store, scored)


def _patiently[T](call: Callable[..., T], *arguments: object) -> T:
    pause = 0.1
    while True:
        try:
            return call(*arguments)
        except PASSING_FAULTS as fault:
            log.warning("Redis did not take a batch (%s); trying again in %.1f s.", str(fault).rstrip("."), pause)
            time.sleep(pause)
            pause = min(2 * pause, LONGEST_PAUSE)
