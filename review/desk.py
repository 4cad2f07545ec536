"""The one service layer under the command line, the API and the console."""

from collections.abc import Iterator, Sequence
from typing import Literal

from redis import Redis

from connectors.batch import DEFAULT_QUEUE
from review.figures import Dashboard, Preview, Span, Stats
from review.records import (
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

LEASE_SECONDS = 600.0


class Desk:
    """Cheap to make and safe to share between threads. A refusal is a ReviewError, or its NotFound or Conflict."""

    def __init__(self, redis: Redis, queue: str = DEFAULT_QUEUE) -> None:
        self.queue = queue

    def pull(
        self, moderator: str, count: int = 1, *, lease: float = LEASE_SECONDS, without: Sequence[str] = ()
    ) -> list[Item]:
        """Lease the top posts, passing over the categories in `without` and what this moderator skipped."""
        raise NotImplementedError

    def held(self, moderator: str) -> list[Item]:
        """The posts on which this moderator has a live lease."""
        raise NotImplementedError

    def claim(self, id: str, moderator: str, *, lease: float = LEASE_SECONDS) -> Item:
        """Lease one pending post by its id."""
        raise NotImplementedError

    def renew(self, id: str, moderator: str, *, lease: float = LEASE_SECONDS) -> Item:
        """Extend a live lease. A lost one is a Conflict."""
        raise NotImplementedError

    def release(self, id: str, moderator: str) -> None:
        """Give a post back, for anyone to pull."""
        raise NotImplementedError

    def skip(self, id: str, moderator: str) -> None:
        """Give a post back, for someone else: for a day, `pull` does not offer it to this moderator."""
        raise NotImplementedError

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
        raise NotImplementedError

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
        raise NotImplementedError

    def decide_case(
        self, case: int, action: Action, moderator: str, *, note: str | None = None, category: str | None = None
    ) -> Outcome:
        """Decide a case's open posts, but for those that others hold. One `undo` takes them all back."""
        raise NotImplementedError

    def undo(
        self, moderator: str, id: str | None = None, *, lease: float | None = None, anyones: bool = False
    ) -> Outcome:
        """Take back the decision on one post, or else the moderator's latest single, bulk or case decision.

        With `lease`, a single post comes back leased to the moderator. `anyones` allows undoing another's decision.
        """
        raise NotImplementedError

    def item(self, id: str) -> Item:
        raise NotImplementedError

    def page(self, where: Filter | None = None, *, limit: int = 50, cursor: str | None = None) -> Page:
        """List, filter and search. The escalation view is `Filter(state="escalated")`."""
        raise NotImplementedError

    def items(self, where: Filter | None = None) -> Iterator[Item]:
        """Every page, one after another."""
        raise NotImplementedError

    def cases(self, *, limit: int = 50, offset: int = 0) -> list[Case]:
        """The cases that have open posts, highest first."""
        raise NotImplementedError

    def case(self, id: int) -> Case:
        raise NotImplementedError

    def case_posts(self, id: int, *, limit: int = 50, offset: int = 0) -> list[Item]:
        """A case's posts in every state, in the order in which they were written."""
        raise NotImplementedError

    def audit(self, *, limit: int = 50, cursor: str | None = None, moderator: str | None = None) -> AuditPage:
        """The audit log, newest first."""
        raise NotImplementedError

    def history(self, id: str) -> list[AuditEntry]:
        """One post's latest audit entries, oldest first."""
        raise NotImplementedError

    def stats(self) -> Stats:
        raise NotImplementedError

    def dashboard(self, span: Span = "day") -> Dashboard:
        raise NotImplementedError

    def dead_letters(self, *, limit: int = 50, offset: int = 0) -> list[Letter]:
        """Newest first."""
        raise NotImplementedError

    def settings(self) -> Settings:
        raise NotImplementedError

    def preview_threshold(self, threshold: float) -> Preview:
        raise NotImplementedError

    def set_threshold(self, threshold: float | None, moderator: str) -> None:
        """Workers use it from their next batch on. None goes back to the model's own. Queued posts stay."""
        raise NotImplementedError

    def set_sample_rate(self, rate: float, moderator: str) -> None:
        """Queue this share of unflagged posts, from 0 to 0.1."""
        raise NotImplementedError

    def set_retention(self, days: float, moderator: str) -> None:
        """Keep text for this long after it arrives, up to 365 days."""
        raise NotImplementedError

    def set_webhook(self, url: str | None, moderator: str) -> str | None:
        """Send decisions and new cases to `url`, or nowhere. Returns a new signing secret, which is shown only here."""
        raise NotImplementedError

    def retry_webhooks(self) -> int:
        """Put the webhooks that were given up on back in the outbox."""
        raise NotImplementedError

    def export(self, format: Literal["csv", "jsonl"] = "csv") -> Iterator[bytes]:
        """Upheld and dismissed posts that still have their text, as labelled data, in pieces."""
        raise NotImplementedError

    def feedback(self) -> Iterator[Item]:
        """The upheld and dismissed posts that may be trained on: none from X's API or from a labelled file."""
        raise NotImplementedError

    def erase_author(self, author: str, moderator: str) -> Erasure:
        """Remove an author's text and name from posts, replies' context, dead letters and the outbox."""
        raise NotImplementedError

    def clear(self) -> None:
        """Delete this queue's posts, counts and audit log. Its settings stay."""
        raise NotImplementedError
