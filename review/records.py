"""What the desk takes and returns. Times are Unix seconds."""

from typing import Literal, get_args

from msgspec import Struct

Action = Literal["uphold", "dismiss", "escalate"]
State = Literal["pending", "claimed", "escalated", "upheld", "dismissed", "removed"]
Removal = Literal["deleted", "erased", "expired"]

LISTED_STATES = (*get_args(State), "decided")
LEASE_SECONDS = 600.0


class Decision(Struct, frozen=True):
    action: Action
    moderator: str
    time: float
    note: str | None = None
    category: str | None = None  # the moderator's correction


class Item(Struct, frozen=True, kw_only=True):
    """A queued post. Once `removed` is set, the fields from `text` on are empty."""

    id: str
    state: State  # "removed" if its text went before a decision
    score: float
    category: str | None
    severity: str | None
    urgent: bool
    priority: float | None  # in points, while it is pending or claimed
    why: list[str]  # a phrase for each thing that sets its priority
    case: int | None
    queued_at: float
    holder: str | None
    lease_until: float | None
    decision: Decision | None
    removed: Removal | None
    sample: bool  # not flagged, but drawn at random for review
    labelled: bool  # from a labelled file
    edited: bool
    reposts: int
    text: str | None = None
    evidence: tuple[tuple[int, int], ...] = ()
    emotion: str | None = None
    stages: dict[str, float] = {}
    language: str | None = None
    language_supported: bool = True
    model: str | None = None
    source: str = ""
    via: str = ""
    author: str | None = None
    targets: tuple[str, ...] = ()
    conversation: str | None = None
    context: str | None = None
    link: str | None = None  # as the post gave it: check the scheme before making it a link
    time: float | None = None


class Case(Struct, frozen=True):
    """Flagged posts at one target, each within a day of the one before."""

    id: int
    kind: Literal["repeat", "pile-on"]
    target: str
    posts: int  # decided and deleted ones too
    open: int  # pending or claimed
    authors: int
    first: float  # event time
    last: float
    priority: float | None  # while it has open posts
    summary: str


class AuditEntry(Struct, frozen=True):
    id: str
    time: float
    # uphold, dismiss, escalate, undo, skip, reopened, deleted, erased, expired, case, setting or erase
    action: str
    moderator: str | None = None  # None where Upstander acted
    post: str | None = None
    case: int | None = None
    note: str | None = None
    category: str | None = None


class Filter(Struct, frozen=True, kw_only=True):
    """Which posts to list.

    Pending ones come in the order of `pull`, escalated ones oldest first, and decided ones newest first. Those of one
    author, target or case come in the order in which they were written.
    """

    state: State | Literal["decided"] = "pending"  # "decided" is upheld or dismissed
    category: str | None = None
    without: tuple[str, ...] = ()  # categories to leave out
    severity: str | None = None
    min_score: float = 0.0
    author: str | None = None
    target: str | None = None  # the first account that a post answers or mentions
    moderator: str | None = None  # who holds or decided it
    search: str | None = None  # part of the text or id, in any case
    case: int | None = None


class Page(Struct, frozen=True):
    """A call looks at a bounded number of posts, so a page can be short or empty and still have a `next`."""

    items: list[Item]
    next: str | None  # the cursor to go on from; None at the end
    scanned: int


class AuditPage(Struct, frozen=True):
    entries: list[AuditEntry]
    next: str | None


class Outcome(Struct, frozen=True):
    """The result of deciding or undoing several posts."""

    done: list[str]
    refused: dict[str, str]  # id -> the reason, as a sentence


class Settings(Struct, frozen=True):
    threshold: float | None = None  # None: the model's own
    sample_rate: float = 0.0  # the share of unflagged posts that is queued for review
    retention_days: float = 90.0
    webhook_url: str | None = None


class Letter(Struct, frozen=True):
    """A dead letter: a record that could not be read."""

    id: int
    time: float
    reason: str
    origin: str
    payload: str | None = None  # None once a deletion or an erasure has reached it


class Erasure(Struct, frozen=True):
    posts: int
    quotes: int  # replies that held the author's text as their context
    dead_letters: int
