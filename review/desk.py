"""The one service layer under the command line, the API and the console."""

from collections.abc import Iterator, Sequence
from typing import Literal

import msgspec
from redis import Redis

from connectors.batch import DEFAULT_QUEUE
from review import audit, dashboard, decisions, erasure, export, listing, settings
from review.compaction import compact
from review.figures import Dashboard, Preview, Span, Stats
from review.records import (
    LEASE_SECONDS,
    Action,
    AuditEntry,
    AuditPage,
    Case,
    Erasure,
    Filter,
    Item,
    Letter,
    Outcome,
    Page,
    Settings,
)
from review.refusals import (
    MAX_COUNT,
    Refusal,
    check_case,
    check_choice,
    check_count,
    check_lease,
    check_moderator,
    unknown_case,
)
from review.scripts import Scripts
from review.views import Row, Shown, item_of


class Desk:
    """Cheap to make and safe to share between threads. A refusal is a ReviewError, or its NotFound or Conflict."""

    def __init__(self, redis: Redis, queue: str = DEFAULT_QUEUE) -> None:
        self.queue = queue
        self._scripts = Scripts(redis, queue)
        self._redis, self._keys = self._scripts.redis, self._scripts.keys

    def pull(
        self, moderator: str, count: int = 1, *, lease: float = LEASE_SECONDS, without: Sequence[str] = ()
    ) -> list[Item]:
        """Lease the top posts, passing over the categories in `without` and what this moderator skipped."""
        request = {"moderator": check_moderator(moderator), "count": check_count(count), "seconds": check_lease(lease)}
        return list(map(item_of, self._scripts.run("pull", list[Row], lanes=listing.lanes(None, without), **request)))

    def held(self, moderator: str) -> list[Item]:
        """The posts on which this moderator has a live lease."""
        held = self.items(Filter(state="claimed", moderator=moderator))
        return sorted(held, key=lambda item: -(item.priority or 0))

    def claim(self, id: str, moderator: str, *, lease: float = LEASE_SECONDS) -> Item:
        """Lease one pending post by its id."""
        return self._hold("claim", id, moderator, check_lease(lease))

    def renew(self, id: str, moderator: str, *, lease: float = LEASE_SECONDS) -> Item:
        """Extend a live lease. A lost one is a Conflict."""
        return self._hold("renew", id, moderator, check_lease(lease))

    def release(self, id: str, moderator: str) -> None:
        """Give a post back, for anyone to pull."""
        self._hold("release", id, moderator)

    def skip(self, id: str, moderator: str) -> None:
        """Give a post back, for someone else: for a day, `pull` does not offer it to this moderator."""
        self._hold("skip", id, moderator)

    def decide(
        self,
        id: str,
        action: Action,
        moderator: str,
        *,
        note: str | None = None,
        category: str | None = None,
        leased: bool = False,
    ) -> Item:
        """Decide a post that is pending, escalated or one's own. With `leased`, only one's own live lease will do."""
        return decisions.decide(self._scripts, [id], action, moderator, note, category, leased=leased, view=True).item()

    def decide_many(
        self,
        ids: Sequence[str],
        action: Action,
        moderator: str,
        *,
        note: str | None = None,
        category: str | None = None,
    ) -> Outcome:
        """Decide each post that can be. One `undo` takes them all back."""
        return decisions.decide(self._scripts, ids, action, moderator, note, category).outcome()

    def decide_case(
        self, case: int, action: Action, moderator: str, *, note: str | None = None, category: str | None = None
    ) -> Outcome:
        """Decide a case's open posts, but for those that others hold. One `undo` takes them all back."""
        members = self._redis.zscan_iter(f"{self._keys.case_open}{self.case(case).id}", count=MAX_COUNT)
        return self.decide_many([id.decode() for id, _ in members], action, moderator, note=note, category=category)

    def undo(
        self, moderator: str, id: str | None = None, *, lease: float | None = None, anyones: bool = False
    ) -> Outcome:
        """Take back the decision on one post, or else the moderator's latest single, bulk or case decision.

        With `lease`, a single post comes back leased to the moderator. `anyones` allows undoing another's decision.
        If nothing can be undone, that is raised.
        """
        return decisions.undo(self._scripts, moderator, id, lease, anyones).outcome()

    def item(self, id: str) -> Item:
        return item_of(self._row(id))

    def page(self, where: Filter | None = None, *, limit: int = 50, cursor: str | None = None) -> Page:
        """List, filter and search. The escalation view is `Filter(state="escalated")`."""
        return listing.page(self._scripts, where or Filter(), limit, cursor)

    def items(self, where: Filter | None = None) -> Iterator[Item]:
        """Every page, one after another."""
        page = self.page(where)
        yield from page.items
        while page.next:
            page = self.page(where, limit=250, cursor=page.next)
            yield from page.items

    def cases(self, *, limit: int = 50, offset: int = 0) -> list[Case]:
        """The cases that have open posts, highest first."""
        ids = self._slice(self._keys.cases, limit, offset)
        return self._scripts.run("show", Shown, cases=list(map(int, ids))).case_records()

    def case(self, id: int) -> Case:
        for case in self._scripts.run("show", Shown, cases=[check_case(id)]).case_records():
            return case
        raise unknown_case(id)

    def case_posts(self, id: int, *, limit: int = 50, offset: int = 0) -> list[Item]:
        """A case's posts in every state, in the order in which they were written."""
        ids = self._slice(f"{self._keys.case_posts}{self.case(id).id}", limit, offset)
        return self._scripts.run("show", Shown, ids=ids).item_records()

    def audit(self, *, limit: int = 50, cursor: str | None = None, moderator: str | None = None) -> AuditPage:
        """The audit log, newest first."""
        self._scripts.check_layout()
        return audit.page(self._scripts, limit, cursor, moderator)

    def history(self, id: str) -> list[AuditEntry]:
        """One post's latest audit entries, oldest first."""
        return audit.entries(self._scripts, self._row(id).item.history)

    def stats(self) -> Stats:
        return self._scripts.run("stats", Stats)

    def dashboard(self, span: Span = "day") -> Dashboard:
        return dashboard.dashboard(self._scripts, span)

    def dead_letters(self, *, limit: int = 50, offset: int = 0) -> list[Letter]:
        """Newest first."""
        ids = self._slice(self._keys.letter_times, limit, offset, newest_first=True)
        stored = self._redis.hmget(self._keys.letters, ids) if ids else []
        return [msgspec.msgpack.decode(letter, type=Letter) for letter in stored if letter]

    def drop_dead_letters(self, ids: Sequence[int]) -> None:
        self._scripts.run("drop_letters", ids=list(ids))

    def settings(self) -> Settings:
        return settings.read_settings(self._scripts)

    def preview_threshold(self, threshold: float) -> Preview:
        return dashboard.preview(self._scripts, threshold)

    def set_threshold(self, threshold: float | None, moderator: str) -> None:
        """Workers use it from their next batch on. None goes back to the model's own. Queued posts stay."""
        settings.set_threshold(self._scripts, threshold, moderator)

    def set_sample_rate(self, rate: float, moderator: str) -> None:
        """Queue this share of unflagged posts, from 0 to 0.1."""
        settings.set_sample_rate(self._scripts, rate, moderator)

    def set_retention(self, days: float, moderator: str) -> None:
        """Keep text for this long after it arrives, up to 365 days."""
        settings.set_retention(self._scripts, days, moderator)

    def set_webhook(self, url: str | None, moderator: str) -> str | None:
        """Send decisions and new cases to `url`, or nowhere. Returns a new signing secret, which is shown only here."""
        return settings.set_webhook(self._scripts, url, moderator)

    def retry_webhooks(self) -> int:
        """Put the webhooks that were given up on back in the outbox."""
        return sum(iter(lambda: self._scripts.run("outbox", action="retry"), 0))

    def export(self, format: Literal["csv", "jsonl"] = "csv") -> Iterator[bytes]:
        """Upheld and dismissed posts that still have their text, as labelled data, in pieces."""
        check_choice(format, ("csv", "jsonl"), "a format")
        return (export.csv_lines if format == "csv" else export.json_lines)(self._decided())

    def feedback(self) -> Iterator[Item]:
        """The upheld and dismissed posts that may be trained on: none from X's API or from a labelled file."""
        return (item for item in self._decided() if not item.labelled and item.via != "x-api")

    def erase_author(self, author: str, moderator: str) -> Erasure:
        """Remove an author's text and name from posts, replies' context, dead letters and the outbox."""
        return erasure.erase_author(self._scripts, author, check_moderator(moderator))

    def clear(self) -> None:
        """Delete this queue's posts, counts and audit log. Its settings stay."""
        self._scripts.clear(start=True)
        compact(self._redis)

    def _hold(self, action: str, id: str, moderator: str, seconds: float | None = None) -> Item:
        request = {"action": action, "id": id, "moderator": check_moderator(moderator), "seconds": seconds}
        return self._scripts.run("hold", decisions.Result, **request).item()

    def _row(self, id: str) -> Row:
        for row in self._scripts.run("show", Shown, ids=[id]).rows:
            return row
        raise Refusal("unknown").error(id)

    def _slice(self, key: str, limit: int, offset: int, newest_first: bool = False) -> list[str]:
        self._scripts.check_layout()
        last = offset + check_count(limit, offset) - 1
        return [member.decode() for member in self._redis.zrange(key, offset, last, desc=newest_first)]

    def _decided(self) -> Iterator[Item]:
        return (item for item in self.items(Filter(state="decided")) if not item.removed)
