"""Progress lines for long fits."""

import logging
import time

log = logging.getLogger(__name__)

_SECONDS_BETWEEN = 3


class _Notes:
    """Drops a line that comes too soon after the last, so that loops of any speed can report every step."""

    def __init__(self) -> None:
        self._due = 0.0

    def __call__(self, message: str, *values: object) -> None:
        if (now := time.monotonic()) >= self._due:
            self._due = now + _SECONDS_BETWEEN
            log.info(message, *values)


note = _Notes()
