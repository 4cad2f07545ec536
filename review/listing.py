"""Pages of posts. The narrowest index gives the order; other conditions are checked on a bounded number of posts."""

import base64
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

MAX_SCANNED = 2000  # a call
_BITE = 250


def lanes(category: str | None = None, without: Sequence[str] = ()) -> list[str]:
    for name in (category, *without):
        check_choice(name, CATEGORIES, "a category")
    return [lane for lane in LANES if category in (None, lane) and lane not in without]


def page(scripts: Scripts, where: Filter, limit: int, cursor: str | None) -> Page:
    check_count(limit)
    source, position = _source(scripts, where), _position(cursor)
    items: list[Item] = []
    scanned, bite = 0, limit
    while True:
        # The row after the last one says where to go on.
        rows = scripts.run("list", list[Row], position=position, count=bite + 1, **source)
        for number, row in enumerate(rows):
            position = row.position
            if len(items) == limit or scanned == MAX_SCANNED:
                return Page(items, base64.urlsafe_b64encode(msgspec.msgpack.encode(position)).decode(), scanned)
            if number < bite:
                scanned += 1
                if _matches(item := item_of(row), where):
                    items.append(item)
        if len(rows) <= bite:
            return Page(items, None, scanned)
        bite = _BITE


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
    words = (where.search or "").casefold()
    return (
        item.state in _states(where)
        and where.category in (None, item.category)
        and item.category not in where.without
        and where.severity in (None, item.severity)
        and item.score >= where.min_score
        and where.moderator in (None, item.decision.moderator if item.decision else item.holder)
        and (not where.author or account(where.author) == account(item.author or ""))
        and (not where.target or item.removed is not None or account(where.target) in map(account, item.targets))
        and (not words or words in (item.text or "").casefold() or words in item.id.casefold())
    )


def _position(cursor: str | None) -> Sequence[float | str]:
    if not cursor:
        return []
    try:
        position = msgspec.msgpack.decode(base64.urlsafe_b64decode(cursor), type=list[float | str])
        if list(map(type, position)) in ([float, str], [float, str] * 2) and all(map(isfinite, position[::2])):  # type: ignore[arg-type]
            return position
    except (ValueError, msgspec.DecodeError):
        pass
    raise ReviewError("That is not a cursor from this list; start again from the first page.")
