"""Decisions as labelled data, in the columns that `replay` and `evaluate` read."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime

import msgspec

from review.records import Decision, Item

_FORMULA = re.compile(r"'*[=+\-@\t\r]")


class Exported(msgspec.Struct):
    id: str
    text: str | None
    label: int
    category: str | None  # of an upheld post: the moderator's, or else the model's
    author: str | None
    targets: tuple[str, ...]
    time: str | None
    language: str | None
    via: str
    decision: str
    moderator: str
    decided_at: str
    note: str | None
    score: float
    model: str | None
    sample: bool


def json_lines(items: Iterable[Item]) -> Iterator[bytes]:
    return (msgspec.json.encode(record) + b"\n" for record in _records(items))


def csv_lines(items: Iterable[Item]) -> Iterator[bytes]:
    # Without the byte-order mark, Excel reads UTF-8 as the local code page.
    yield "\ufeff".encode() + _csv_line(Exported.__struct_fields__)
    for record in _records(items):
        yield _csv_line(msgspec.structs.astuple(record))


def _records(items: Iterable[Item]) -> Iterator[Exported]:
    return (_record(item, item.decision) for item in items if item.decision)


def _record(item: Item, decision: Decision) -> Exported:
    upheld = decision.action == "uphold"
    return Exported(
        id=item.id,
        text=item.text,
        label=int(upheld),
        category=(decision.category or item.category) if upheld else None,
        author=item.author,
        targets=item.targets,
        time=None if item.time is None else iso_time(item.time),
        language=item.language,
        via=item.via,
        decision=decision.action,
        moderator=decision.moderator,
        decided_at=iso_time(decision.time),
        note=decision.note,
        score=item.score,
        model=item.model,
        sample=item.sample,
    )


def iso_time(seconds: float) -> str:
    return datetime.fromtimestamp(seconds, UTC).strftime("%Y-%m-%dT%H:%M:%SZ")


def _csv_line(values: Iterable[object]) -> bytes:
    line = io.StringIO()
    # Quoted, a cell stays whole in a spreadsheet that splits at semicolons or tabs.
    csv.writer(line, quoting=csv.QUOTE_NONNUMERIC).writerow(map(_cell, values))
    return line.getvalue().encode()


def _cell(value: object) -> object:
    """An apostrophe keeps a spreadsheet from running a cell as a formula. The CSV reader takes it off again."""
    value = " ".join(value) if isinstance(value, tuple) else value
    return f"'{value}" if isinstance(value, str) and _FORMULA.match(value) else value
