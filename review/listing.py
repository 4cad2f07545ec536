"""Pages of posts. The narrowest index gives the order; other conditions are checked on a bounded number of posts."""

import base64
import re
from collections.abc import Sequence
from math import isfinite

import msgspec

from models.verdict import CATEGORIES, SEVERITIES
from review.errors import ReviewError
from review.layout import LANES, account, fingerprint
from review.records import LISTED_STATES, Filter, Item, Page
from review.refusals import check_case, check_choice, check_count
from review.scripts import Scripts
from review.views import Row, item_of

# A page takes at most _BITES scripts. Each reads _READ posts, or passes over _PASSED_OVER that a search cannot match.
_BITES = 5
_READ = 250
_PASSED_OVER = 4000


class _Bite(msgspec.Struct):
    rows: list[Row]
    scanned: int
    next: list[float | str] = []


def lanes(category: str | None = None, without: Sequence[str] = ()) -> list[str]:
    for name in (category, *without):
        check_choice(name, CATEGORIES, "a category")
    return [lane for lane in LANES if category in (None, lane) and lane not in without]


def page(scripts: Scripts, where: Filter, limit: int, cursor: str | None) -> Page:
    request = {"count": check_count(limit), "most": _PASSED_OVER, "fragment": _fragment(where.search)}
    source, position = _source(scripts, where), _position(cursor)
    items: list[Item] = []
    scanned = 0
    for _ in range(_BITES):
        bite = scripts.run("list", _Bite, position=position, **source, **request)
        for number, row in enumerate(bite.rows):
            if len(items) == limit:
                return Page(items, _cursor(row.position), scanned + number)
            if _matches(item := item_of(row), where):
                items.append(item)
        position, scanned = bite.next, scanned + bite.scanned
        if not position or len(items) == limit:
            break
        request["count"] = _READ
    return Page(items, _cursor(position) if position else None, scanned)


def _fragment(search: str | None) -> str | None:
    """The longest part of a search that JSON leaves as it is and Lua can put in lower case."""
    parts = re.findall(r"[ !#-\[\]-~]+|[^\x00-\x7f]", (search or "").lower())
    return max((part for part in parts if part.isascii() or part == part.upper()), key=len, default=None)


def _cursor(position: Sequence[float | str]) -> str:
    return base64.urlsafe_b64encode(msgspec.msgpack.encode(position)).decode()


def _source(scripts: Scripts, where: Filter) -> dict[str, list[str]]:
    keys, chosen = scripts.keys, lanes(where.category, where.without)
    check_choice(where.state, LISTED_STATES, "a state")
    check_choice(where.severity, SEVERITIES, "a severity")
    if where.case is not None:
        return {"sets": [f"{keys.case_posts}{check_case(where.case)}"]}
    if where.author:
        return {"sets": [keys.by_author + fingerprint(account(where.author))]}
    if where.target:
        return {"sets": [keys.by_target + fingerprint(account(where.target))]}
    if where.state == "pending":
        return {"lanes": chosen}
    return {"sets": [keys.leases] if where.state == "claimed" else [keys.shelf + state for state in _states(where)]}


def _states(where: Filter) -> tuple[str, ...]:
    return ("upheld", "dismissed") if where.state == "decided" else (where.state,)


def _matches(item: Item, where: Filter) -> bool:
    words = (where.search or "").lower()
    return (
        item.state in _states(where)
        and where.category in (None, item.category)
        and item.category not in where.without
        and where.severity in (None, item.severity)
        and item.score >= where.min_score
        and where.moderator in (None, item.decision.moderator if item.decision else item.holder)
        and (not where.author or account(where.author) == account(item.author or ""))
        and (not where.target or item.removed is not None or account(where.target) in map(account, item.targets))
        and (not words or words in (item.text or "").lower() or words in item.id.lower())
    )


def _position(cursor: str | None) -> Sequence[float | str]:
    if not cursor:
        return []
    try:
        position = msgspec.msgpack.decode(base64.urlsafe_b64decode(cursor), type=list[float | str])
        if list(map(type, position)) in ([float, str], [float, str] * 2) and all(map(isfinite, position[::2])):  # type: ignore[arg-type]
            return position
    except ValueError, msgspec.DecodeError:
        pass
    raise ReviewError("That is not a cursor from this list; start again from the first page.")
