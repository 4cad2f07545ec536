"""Turns the scripts' rows into the desk's records, and says why a post is where it is."""

from typing import Literal

from msgspec import Struct
from msgspec.structs import asdict

from review.events import read_content
from review.layout import CASE_POSTS, DAY, HOUR, POINT, POINTS
from review.records import Case, Decision, Item, Removal, State


class StoredItem(Struct):
    id: str
    state: State
    score: float
    arrived: float
    version: float
    category: str | None = None
    severity: str | None = None
    urgent: bool = False
    sample: bool = False
    labelled: bool = False
    persistent: bool = False
    softened: float | None = None
    case: int | None = None
    holder: str | None = None
    lease: float | None = None
    decision: Decision | None = None
    removed: Removal | None = None
    reposts: int = 0
    history: list[str] = []


class CaseRow(Struct):
    id: int
    target: str
    posts: int
    open: int
    authors: int
    first: float
    last: float
    listed: float | None = None  # its place


class Row(Struct):
    item: StoredItem
    now: float
    content: str | None = None
    case: CaseRow | None = None
    place: float | None = None
    softened: bool = False
    by_author: int = 0
    position: list[float | str] = []  # where a list would go on from


class Shown(Struct):
    rows: list[Row]
    cases: list[CaseRow]
    now: float

    def item_records(self) -> list[Item]:
        return list(map(item_of, self.rows))

    def case_records(self) -> list[Case]:
        return [_case_of(row, self.now) for row in self.cases]


def item_of(row: Row) -> Item:
    stored = row.item
    content = asdict(read_content(row.content)) if row.content else {}
    content.pop("edit_id", None)
    return Item(
        id=stored.id,
        state=stored.state,
        score=stored.score,
        category=stored.category,
        severity=stored.severity,
        urgent=stored.urgent,
        priority=_priority(row.place, row.now),
        why=_why(row),
        case=stored.case,
        queued_at=stored.arrived,
        holder=stored.holder,
        lease_until=stored.lease,
        decision=stored.decision,
        removed=stored.removed,
        sample=stored.sample,
        labelled=stored.labelled,
        edited=stored.version > 0 or stored.softened is not None,
        reposts=stored.reposts,
        **content,
    )


def _case_of(row: CaseRow, now: float) -> Case:
    fields = asdict(row)
    priority = _priority(fields.pop("listed"), now)
    return Case(**fields, kind=_kind(row), priority=priority, summary=_summary(row))


def _priority(place: float | None, now: float) -> float | None:
    return None if place is None else round((now * 1e6 - place) / POINT, 1)


def _kind(case: CaseRow) -> Literal["repeat", "pile-on"]:
    return "pile-on" if case.authors >= CASE_POSTS else "repeat"


def duration(seconds: float) -> str:
    for unit, length, least in (("days", DAY, 2), ("h", HOUR, 2), ("min", 60, 1)):
        if seconds >= least * length:
            return f"{seconds / length:.0f} {unit}"
    return "under a minute"


def _summary(case: CaseRow) -> str:
    authors = "one author" if case.authors == 1 else f"{case.authors:,} authors"
    posts = "one post" if case.posts == 1 else f"{case.posts:,} posts"
    return f"{posts} by {authors} at {case.target} in {duration(case.last - case.first)}"


def _why(row: Row) -> list[str]:
    item, why = row.item, []
    if item.sample:
        why.append("not flagged: a random sample, to estimate what is missed")
    if item.urgent:
        why.append("urgent: a threat or an urging to suicide")
    if row.case:
        why.append(f"{_kind(row.case)} case {row.case.id}: {_summary(row.case)}")
    why.append(f"score {item.score:.2f}")
    if item.severity and POINTS[item.severity]:
        why.append(f"{item.severity} severity")
    if item.persistent:
        why.append(
            f"{row.by_author:,} flagged posts by its author within a day" if row.by_author else "a repeat author"
        )
    if row.softened:
        why.append("since edited into a text that is not flagged")
    if row.place is not None and row.now - item.arrived >= HOUR:
        why.append(f"waiting for {duration(row.now - item.arrived)}")
    return why
