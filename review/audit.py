"""Reads the audit log. It holds ids, moderators and their notes, never a post's text or author."""

import re
from collections.abc import Sequence
from typing import Any

import msgspec

from review.errors import ReviewError
from review.records import AuditEntry, AuditPage
from review.refusals import check_count
from review.scripts import Scripts

_MOST_READ = 2000  # for one page of one moderator's entries


def page(scripts: Scripts, limit: int, cursor: str | None, moderator: str | None) -> AuditPage:
    check_count(limit)
    if cursor and not re.fullmatch(r"[0-9]{1,18}-[0-9]{1,18}", cursor):
        raise ReviewError("That is not a cursor from the audit log; start again from the first page.")
    most = _MOST_READ if moderator else limit
    entries: list[AuditEntry] = []
    for number, row in enumerate(scripts.redis.xrevrange(scripts.keys.audit, cursor or "+", count=most + 1)):
        entry = _entry(*row)
        if len(entries) == limit or number == most:
            return AuditPage(entries, entry.id)
        if not moderator or entry.moderator == moderator:
            entries.append(entry)
    return AuditPage(entries, None)


def entries(scripts: Scripts, ids: Sequence[str]) -> list[AuditEntry]:
    pipeline = scripts.redis.pipeline(transaction=False)
    for id in ids:
        pipeline.xrange(scripts.keys.audit, id, id)
    return [_entry(*row) for rows in pipeline.execute() for row in rows]


def _entry(id: bytes, fields: dict[bytes, Any]) -> AuditEntry:
    return msgspec.convert({"id": id.decode(), **msgspec.msgpack.decode(fields[b"entry"])}, AuditEntry)
