"""Holds the filtered stream. The crawls' cursors follow it, and search covers whatever it may have missed."""

import logging
from collections import deque
from collections.abc import Sequence
from typing import Any

import msgspec
import tweepy

from connectors.live import waits
from connectors.live.delivery import Delivery
from connectors.live.waits import NETWORK, Setback, Timer
from connectors.x.api import FULL_POSTS, Api, Response, Session
from connectors.x.failures import problem_in
from connectors.x.ids import id_at
from connectors.x.parse import posts_in
from connectors.x.rules import Rules
from connectors.x.search import Crawl

log = logging.getLogger(__name__)

SETTLE_SECONDS = 60  # a new rule takes a while to apply, and a post to show up in search
DISORDER_SECONDS = 60  # the stream is only roughly in order
TRUST_SECONDS = 900  # then search looks again, in case someone has deleted a rule
MOST_WAITING = 10_000


class _Connection(tweepy.StreamingClient):
    """One connection, read on its own thread so that the budget can end it even while delivery is held up.

    tweepy would reconnect by itself, and say nothing of the gap. Here every way out sets `ending` and stops.
    """

    def __init__(self, api: Api) -> None:
        super().__init__(api.token, daemon=True)
        self.session = Session(api.url, api.token)
        self.events: deque[Response] = deque()
        self.whole_since: float | None = None  # nothing has been missed from this reading of the clock on
        self.served = False
        self.ending: Exception | None = None
        self._budget = api.budget

    def on_connect(self) -> None:
        if self.whole_since is not None:
            self.on_closed(None)
        else:
            self.whole_since = waits.clock()
            log.info("Connected to X's stream.")

    def on_keep_alive(self) -> None:
        self.served = True
        if self._budget.exhausted:
            self.disconnect()

    def on_data(self, line: bytes) -> None:
        try:
            event = msgspec.json.decode(line, type=Response)
        except msgspec.DecodeError, UnicodeError:
            return self._end(Setback("X's stream sent a broken line", NETWORK))
        if "data" not in event:
            return self._end(Setback(f"X ended the stream ({problem_in(event)!s:.400})", NETWORK))
        self._budget.charge(event)
        self.events.append(event)
        if len(self.events) >= MOST_WAITING:
            self._end(Setback("Delivery has fallen behind X's stream", NETWORK))
        self.on_keep_alive()

    def on_closed(self, response: Any) -> None:
        if self.running:
            self._end(Setback("X closed the stream", NETWORK))

    def on_connection_error(self) -> None:
        self._end(Setback("X's stream was cut or fell silent", NETWORK))

    def on_exception(self, exception: Exception) -> None:
        self._end(exception)

    def _end(self, cause: Exception) -> None:
        self.ending = self.ending or cause
        self.disconnect()


class Stream:
    def __init__(self, api: Api, delivery: Delivery, rules: Rules, crawls: Sequence[Crawl]) -> None:
        self._api, self._delivery, self._rules = api, delivery, rules
        self._crawls = {crawl.query: crawl for crawl in crawls}
        self._queries: dict[str, str] = {}  # by rule id
        self._connection: _Connection | None = None
        self._covered: dict[str, Timer] = {}  # the queries for which search has caught up with this connection
        self._retry = Timer()

    def covers(self, crawl: Crawl) -> bool:
        """Whether search can leave this query to the stream for now."""
        return crawl.query in self._covered and not self._covered[crawl.query].due

    def poll(self, crawl: Crawl) -> bool:
        since = self._connection.whole_since if self._connection else None
        settled = since is not None and waits.clock() - since >= SETTLE_SECONDS
        polled = crawl.poll()
        if polled and settled:
            self._covered.setdefault(crawl.query, Timer()).set(TRUST_SECONDS)
        return polled

    def tend(self) -> None:
        """Deliver what has arrived, and connect if it is time to."""
        try:
            if self._connection:
                self._drain(self._connection)
            elif self._retry.due and not self._api.budget.exhausted:
                self._queries = self._rules.install()  # each time: a 409 means that someone deleted them
                self._connection = _Connection(self._api)
                self._connection.filter(threaded=True, **FULL_POSTS)
        except Setback as setback:
            self._retry.failed(setback)

    def close(self) -> None:
        if self._connection:
            self._connection.disconnect()
        self._rules.remove()

    def _drain(self, connection: _Connection) -> None:
        ended = not connection.thread.is_alive()  # asked first, so that no event can follow the ones taken here
        self._deliver([connection.events.popleft() for _ in range(len(connection.events))])
        if connection.served:
            self._retry.succeeded()
        if ended:
            self._connection = None
            self._covered.clear()
            if connection.ending:
                raise connection.ending

    def _deliver(self, events: Sequence[Response]) -> None:
        posts = []
        newest: dict[str, float] = {}
        for event in events:
            rule_ids = {str(rule.get("id")) for rule in event.get("matching_rules") or ()}
            if queries := [self._queries[id] for id in rule_ids & self._queries.keys()]:
                for post in posts_in(event, self._delivery.unreadable):
                    posts.append(post)
                    newest |= dict.fromkeys(queries, post.time or 0)
        self._delivery.deliver(posts)
        for query in newest.keys() & self._covered:
            self._crawls[query].advance(id_at(newest[query] - DISORDER_SECONDS))
