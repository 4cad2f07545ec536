"""When to try again. Every pause of a watcher is measured by `clock` and spent in `sleep`."""

import logging
import time
from datetime import UTC, datetime
from typing import NamedTuple

log = logging.getLogger(__name__)

clock = time.monotonic
sleep = time.sleep


class Backoff(NamedTuple):
    """A pause that doubles with each failure in a row."""

    first: float
    longest: float


# The schedules that X asks for.
NETWORK = Backoff(0.25, 16)
SERVER = Backoff(5, 320)
RATE_LIMIT = Backoff(60, 900)


class Setback(Exception):
    """A failure that passes. The message is its cause, with no full stop."""

    def __init__(self, cause: str, backoff: Backoff) -> None:
        super().__init__(cause)
        self.backoff = backoff


class Timer:
    """Says when a task is next due, so that one task's wait holds up no other. It starts out due."""

    def __init__(self) -> None:
        self._end = clock()
        self._failures = 0

    @property
    def due(self) -> bool:
        return clock() >= self._end

    @property
    def failing(self) -> bool:
        return self._failures > 0

    def set(self, seconds: float) -> None:
        self._end = clock() + seconds

    def succeeded(self) -> None:
        self._failures = 0

    def failed(self, setback: Setback) -> None:
        seconds = min(setback.backoff.first * 2 ** min(self._failures, 16), setback.backoff.longest)
        self._failures += 1
        self.set(seconds)
        log.warning("%s; waiting %.3g s, until %s.", setback, seconds, moment(time.time() + seconds))


def moment(seconds: float) -> str:
    return f"{datetime.fromtimestamp(seconds, UTC):%Y-%m-%d %H:%M:%S} UTC"
