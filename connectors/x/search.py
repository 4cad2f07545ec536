"""Crawls recent search for one query.

X pages from the newest post back. When a poll has more than one page, the rest becomes a gap in the cursor. So a crawl
that is cut short goes on where it stopped, and new posts never wait behind old ones.
"""

import logging
import time
from pathlib import Path

import msgspec

from connectors.live.delivery import Delivery
from connectors.live.state import StateFile, fingerprint
from connectors.live.waits import SERVER, Setback, moment
from connectors.x import conventions
from connectors.x.api import LARGEST_PAGE, Api, Response
from connectors.x.budget import DAY, DEAREST_RESULT, SMALLEST_PAGE
from connectors.x.failures import BadRequest, gone_posts, problem_in
from connectors.x.ids import id_at, time_of
from connectors.x.parse import posts_in

log = logging.getLogger(__name__)

REACH_SECONDS = 7 * DAY - 600  # a little inside X's seven days


class Gap(msgspec.Struct):
    """Posts still to be read. `next_token` is valid only with the same `since_id` and `until_id`."""

    since_id: int
    until_id: int | None = None
    next_token: str | None = None
    oldest_read: int | None = None


class Cursor(msgspec.Struct):
    """Every post from `first_id` to `since_id` has been delivered, or lies in one of the gaps."""

    query: str
    first_id: int
    since_id: int
    gaps: list[Gap] = []


class _Meta(msgspec.Struct):
    newest_id: int | None = None
    oldest_id: int | None = None
    next_token: str | None = None


def cursor_file(folder: Path, queue: str, query: str) -> StateFile[Cursor]:
    return StateFile(folder / f"x-cursor-{fingerprint(queue, query)}.json", Cursor)


class Crawl:
    def __init__(self, api: Api, delivery: Delivery, file: StateFile[Cursor], query: str, history: float) -> None:
        self.query = query
        self._api, self._delivery, self._file = api, delivery, file
        start = id_at(time.time() - min(max(history, 60), REACH_SECONDS))
        self._cursor = file.load() or Cursor(query, start, start)
        if time_of(start) < time_of(self._cursor.first_id) - 60:  # more history is asked for than before
            self._cursor.gaps.insert(0, Gap(start, self._cursor.first_id + 1))
            self._cursor.first_id = start
        file.save(self._cursor)  # so that a run that fails at once still marks where to start

    @property
    def has_gaps(self) -> bool:
        return bool(self._cursor.gaps)

    def poll(self) -> bool:
        """Read the newest page. False if the budget did not allow it."""
        span = Gap(self._cursor.since_id)
        if (meta := self._read_page(span)) is None:
            return False
        if meta.next_token:
            self._cursor.gaps.append(span)
        # A quiet query's cursor must not go stale. A day's margin allows for a clock that is off.
        self._cursor.since_id = max(span.since_id, meta.newest_id or 0, id_at(time.time() - DAY))
        self._file.save(self._cursor)
        return True

    def fill_gap(self) -> None:
        """Read one page of the newest gap."""
        meta = self._read_page(self._cursor.gaps[-1])
        if meta is not None:
            if not meta.next_token:
                self._cursor.gaps.pop()
            self._file.save(self._cursor)

    def advance(self, id: int) -> None:
        """Note that the stream has delivered every post up to `id`."""
        if id > self._cursor.since_id:
            self._cursor.since_id = id
            self._file.save(self._cursor)

    def _read_page(self, span: Gap) -> _Meta | None:
        """Deliver the span's next page, and only then move the span past it."""
        budget = self._api.budget
        with budget.turn():
            size = min(budget.left // DEAREST_RESULT, LARGEST_PAGE)
            if size < SMALLEST_PAGE:
                return None
            response = self._search(span, size)
        try:
            meta = msgspec.convert(response.get("meta"), _Meta, strict=False)
        except msgspec.ValidationError:
            raise Setback(f"X answered without results ({problem_in(response)})", SERVER) from None
        deletions = map(conventions.deletion, gone_posts(response))
        self._delivery.deliver([*posts_in(response, self._delivery.unreadable), *deletions])
        span.next_token, span.oldest_read = meta.next_token, meta.oldest_id or span.oldest_read
        return meta

    def _search(self, span: Gap, size: int) -> Response:
        try:
            return self._api.search(self.query, size, span.since_id, span.until_id, span.next_token)
        except BadRequest as refusal:
            reach = id_at(time.time() - REACH_SECONDS)
            if span.since_id < reach and "_id" in refusal.reason:
                lost_until = min(reach, span.oldest_read or span.until_id or reach)
                times = moment(time_of(span.since_id)), moment(time_of(lost_until))
                log.warning("Posts from %s to %s are lost for %.60s: X searches only seven days.", *times, self.query)
                span.since_id = reach
            elif not (span.next_token and "_token" in refusal.reason):
                raise
        span.until_id, span.next_token = span.oldest_read or span.until_id, None
        if span.until_id and span.until_id <= span.since_id:
            return {"meta": {}}
        return self._api.search(self.query, size, span.since_id, span.until_id, None)
