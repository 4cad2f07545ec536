"""The X watcher: one loop that gives the stream, the look-ups and the searches a step each in turn."""

import logging
import time
from collections import deque
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from pathlib import Path

import msgspec

from connectors.live import waits
from connectors.live.delivery import Delivery
from connectors.live.state import StateFile, claim, fingerprint
from connectors.live.waits import Setback, Timer, moment
from connectors.x.api import Api
from connectors.x.budget import midnight_after
from connectors.x.recheck import Recheck, Schedule, StoredPosts
from connectors.x.rules import Rules
from connectors.x.search import Crawl, cursor_file
from connectors.x.stream import Stream

log = logging.getLogger(__name__)

IDLE_SECONDS = 0.2
SECONDS_A_SEARCH = 2.5  # X allows 450 in 15 minutes, and later pages need some of those


class Plan(msgspec.Struct, frozen=True):
    queries: Sequence[str]
    queue: str
    history: float  # seconds to go back on a query's first run
    interval: float
    stream: bool
    once: bool


class _Searches:
    """Polls every query once a round, and fills gaps between rounds. They share one rate limit, so one timer."""

    def __init__(self, crawls: Sequence[Crawl], stream: Stream | None, plan: Plan) -> None:
        self._crawls, self._stream, self._once = crawls, stream, plan.once
        self._interval = max(plan.interval, SECONDS_A_SEARCH * len(crawls))
        self._round = deque(crawls)
        self._next_round, self._retry = Timer(), Timer()
        self._next_round.set(self._interval)

    @property
    def finished(self) -> bool:
        return not self._round and not any(crawl.has_gaps for crawl in self._crawls)

    def step(self) -> bool:
        """Read one page, if one is due."""
        if not self._retry.due:
            return False
        if not self._round and self._next_round.due and not self._once:
            self._round.extend(crawl for crawl in self._crawls if not (self._stream and self._stream.covers(crawl)))
        if self.finished:
            return False
        try:
            if not self._round:
                next(crawl for crawl in self._crawls if crawl.has_gaps).fill_gap()
            elif self._stream.poll(self._round[0]) if self._stream else self._round[0].poll():
                self._round.popleft()
                self._next_round.set(self._interval)
            self._retry.succeeded()
        except Setback as setback:
            self._retry.failed(setback)
        return True


def watch(api: Api, delivery: Delivery, folder: Path, plan: Plan, stores: Mapping[str, StoredPosts]) -> None:
    """Run until interrupted, or with `plan.once` until nothing is left that today's budget allows.

    `stores` names each place that holds posts. The first has the first call on the budget for look-ups.
    """
    with ExitStack() as stack:
        crawls = []
        for query in plan.queries:
            file = cursor_file(folder, plan.queue, query)
            stack.enter_context(claim(file.path, f"Another watcher follows {query:.60} for this queue; stop it first."))
            crawls.append(Crawl(api, delivery, file, query, plan.history))
        stream = None
        if plan.stream:
            stack.enter_context(claim(folder / "x-stream", "Another watcher holds X's one stream; stop it first."))
            stream = Stream(api, delivery, Rules(api, folder, plan.queries), crawls)
            stack.callback(stream.close)
        rechecks = [
            Recheck(api, delivery, StateFile(folder / f"x-checks-{fingerprint(name)}.json", Schedule), stored)
            for name, stored in stores.items()
        ]
        _run(api, delivery, stream, _Searches(crawls, stream, plan), rechecks, plan.once)


def _run(
    api: Api, delivery: Delivery, stream: Stream | None, searches: _Searches, rechecks: Sequence[Recheck], once: bool
) -> None:
    announced = 0.0
    while True:
        delivery.tick()
        if stream:
            stream.tend()
        if any(recheck.step() for recheck in rechecks):
            continue  # look-ups go first, while their half of the budget is still there
        exhausted = api.budget.exhausted
        if exhausted and announced <= time.time():
            announced = midnight_after(time.time())
            log.warning(
                "Today's budget is used up; reading goes on at %s, or sooner with a higher --budget.", moment(announced)
            )
        if once and (exhausted or searches.finished) and not any(recheck.waiting for recheck in rechecks):
            return
        if exhausted or not searches.step():
            waits.sleep(IDLE_SECONDS)
