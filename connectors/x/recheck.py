"""Looks stored posts up again, since X tells only its Enterprise tier of deletions and edits."""

import logging
import time
from collections.abc import Callable, Iterable

from connectors.live.delivery import Delivery
from connectors.live.state import StateFile
from connectors.live.waits import Setback, Timer
from connectors.x import conventions
from connectors.x.api import LARGEST_PAGE, Api
from connectors.x.budget import DAY, DEAREST_RESULT, midnight_after
from connectors.x.failures import gone_posts
from connectors.x.ids import time_of
from connectors.x.parse import posts_in, versions_in

log = logging.getLogger(__name__)

FIRST_CHECK_SECONDS = 3600  # by then a post can no longer be edited
RECHECK_SECONDS = DAY // 2
SCAN_SECONDS = 600

# Gives the id of each stored post's first version, and that of the version whose text is held.
StoredPosts = Callable[[], Iterable[tuple[str, str]]]
Schedule = dict[str, float]  # when each is next due


class Recheck:
    """Spends only from the first half of a day's budget, so that new posts always have the second.

    Every post falls due at midnight at the latest, before a busy search can spend that half.
    """

    def __init__(self, api: Api, delivery: Delivery, file: StateFile[Schedule], stored: StoredPosts) -> None:
        self._api, self._delivery, self._file, self._stored = api, delivery, file, stored
        self._schedule = file.load() or {}
        self._held: dict[str, str] = {}
        self._due: list[str] = []
        self._scan, self._retry = Timer(), Timer()
        self._midnight = 0.0
        self._out_of_budget = self._warned_today = False

    @property
    def waiting(self) -> bool:
        """Whether a look-up has failed and is yet to be tried again."""
        return self._retry.failing

    def step(self) -> bool:
        """Check one page of posts, if any are due that the budget allows."""
        if not self._retry.due:
            return False
        try:
            if self._scan.due or time.time() >= self._midnight:
                self._find_due()
            if busy := bool(self._due) and not self._out_of_budget:
                self._check_page()
        except Setback as setback:
            self._retry.failed(setback)
            return False
        self._retry.succeeded()
        return busy

    def _find_due(self) -> None:
        self._held = {first: held for first, held in self._stored() if first.isdecimal() and len(first) <= 19}
        self._schedule = {
            id: self._schedule.get(id) or _next_check(time_of(int(id)), FIRST_CHECK_SECONDS) for id in self._held
        }
        now = time.time()
        self._due = sorted((id for id, due in self._schedule.items() if due <= now), key=self._schedule.__getitem__)
        self._warned_today &= now < self._midnight
        self._midnight, self._out_of_budget = midnight_after(now), False
        self._scan.set(SCAN_SECONDS)

    def _check_page(self) -> None:
        budget = self._api.budget
        with budget.turn():
            too_dear = set(budget.unpaid(self._due)[max(budget.limit // 2 - budget.spent, 0) :])
            ids = [id for id in self._due if id not in too_dear][:LARGEST_PAGE]
            if not ids:
                return self._wait_for_budget()
            response = self._api.look_up(ids, full=False)
        gone, latest = gone_posts(response), versions_in(response)
        self._delivery.deliver(conventions.deletion(id) for id in gone if id in self._held)

        edited = [id for id in ids if latest.get(id, id) not in (id, self._held[id])]
        unread = set(edited) - self._read_edits({id: latest[id] for id in edited})
        # A post that X did not answer for stays due, and comes up again at the next scan.
        for id in ({*gone, *latest} - unread) & self._held.keys():
            self._schedule[id] = _next_check(time.time(), RECHECK_SECONDS)
        self._file.save(self._schedule)
        asked = set(ids)
        self._due = [id for id in self._due if id not in asked]

    def _read_edits(self, latest: dict[str, str]) -> set[str]:
        """Deliver as many of the new versions as the budget allows. Returns their first ids."""
        with self._api.budget.turn():
            ids = list(latest.values())[: max(self._api.budget.left, 0) // DEAREST_RESULT]
            response = self._api.look_up(ids, full=True) if ids else {}
        edits = posts_in(response, self._delivery.unreadable)
        self._delivery.deliver(edits)
        return {edit.edit_of for edit in edits if edit.edit_of}

    def _wait_for_budget(self) -> None:
        self._out_of_budget = True
        late = sum(self._schedule[id] < time.time() - RECHECK_SECONDS for id in self._due)
        if late and not self._warned_today:
            self._warned_today = True
            log.warning("%d stored posts are overdue for a check for deletions; raise --budget to reach them.", late)


def _next_check(start: float, seconds: float) -> float:
    return min(start + seconds, midnight_after(start))
