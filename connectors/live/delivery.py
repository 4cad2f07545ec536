"""Makes a watcher's posts durable, and says now and then how many there were."""

import logging
from collections.abc import Callable, Iterable

import msgspec

from connectors.live.recent import Recent
from connectors.live.saved import SavedPosts
from connectors.live.waits import Timer
from connectors.post import Post
from connectors.sink import Sink

log = logging.getLogger(__name__)

FIRST_STATUS_SECONDS = 3
STATUS_SECONDS = 30


class Tally(msgspec.Struct):
    """What this run has delivered."""

    posts: int = 0
    edits: int = 0
    deletions: int = 0
    unreadable: int = 0


class Delivery:
    def __init__(self, sink: Sink, saved: SavedPosts | None, show_status: Callable[[Tally], None]) -> None:
        self.tally = Tally()
        self._sink = sink
        self._saved = saved
        self._show_status = show_status
        self._recent = Recent()
        self._status = Timer()
        self._status.set(FIRST_STATUS_SECONDS)

    def deliver(self, events: Iterable[Post]) -> None:
        """Return only once the events are safe. A watcher moves its cursor after this, and ends if it raises."""
        fresh = [event for event in events if self._recent.add(event)]
        if not fresh:
            return
        self._sink.send(fresh)
        self._sink.flush()
        if self._saved:
            self._saved.append(fresh)
        kinds = [event.kind for event in fresh]
        self.tally.posts += kinds.count("post")
        self.tally.edits += kinds.count("edit")
        self.tally.deletions += kinds.count("delete")

    def unreadable(self, reason: str) -> None:
        self.tally.unreadable += 1
        log.warning("An event is left out: %.200s.", reason)

    def tick(self) -> None:
        """A watcher calls this about once a second, also while it waits."""
        if self._saved:
            self._saved.tidy_if_due()
        if self._status.due:
            self._status.set(STATUS_SECONDS)
            self._show_status(self.tally)
