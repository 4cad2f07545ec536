"""Finds a table's header below any title, and tells a table from plain text."""

import csv
import re
from collections.abc import Sequence
from contextlib import suppress

import msgspec

from connectors.files.columns import has_no_header, header_score, no_column
from connectors.files.reading import Reading

SEARCHED_ROWS = 50
ONE_COLUMN = "\x1f"  # a delimiter that is in no text
_DELIMITERS = "\t,;|"


class Header(msgspec.Struct):
    names: list[str]
    lines: int  # from the top of the file to the first row
    delimiter: str = ""


def header_in(rows: Sequence[Sequence[str]], reading: Reading) -> Header | None:
    """The row that names the most fields. A title such as "Tweets" names one."""
    first = next(filter(any, rows), None)
    if first and has_no_header(reading) and reading.options.columns["text"] not in first:
        return Header([""] * len(first), 0)
    ranks = [(header_score(row, reading), sum(map(bool, row)) > 1) for row in rows]
    if not ranks or not max(ranks)[0]:
        return None
    at = ranks.index(max(ranks))
    return Header([name.strip() for name in rows[at]], at + 1)


def find_header(head: bytes, named_a_table: bool, reading: Reading) -> Header | None:
    """None for plain text."""
    lines = head.decode(errors="replace").split("\n", 2 * SEARCHED_ROWS)[:-1]
    surely = named_a_table or has_no_header(reading) or reading.options.format == "table"
    tables = {delimiter: [_cells(line, delimiter) for line in lines] for delimiter in _DELIMITERS}
    headers = []
    for delimiter, rows in tables.items():
        header = header_in(rows[:SEARCHED_ROWS], reading)
        if header and len(header.names) > 1 and (surely or _fits(header, rows, reading)):
            headers.append(Header(header.names, header.lines, delimiter))
    if headers:
        return max(headers, key=lambda header: (header_score(header.names, reading), len(header.names)))

    whole = [[line.strip().strip('"')] for line in lines[:SEARCHED_ROWS]]
    first = next((at for at, row in enumerate(whole) if any(row)), 0)
    header = header_in(whole if surely else whole[: first + 1], reading)
    if header:
        return Header(header.names, header.lines, ONE_COLUMN)
    for delimiter, rows in tables.items():
        if names := _unknown_header(rows, delimiter):
            raise reading.error(f"{no_column('text', names, reading)}, or pass --input-format text for plain text")
    if (surely or "text" in reading.options.columns) and any(map(any, whole)):
        names = max((rows[first] for rows in tables.values()), key=len)
        raise reading.error(f"{no_column('text', names, reading)}, or pass --input-format text for plain text")
    return None


def _cells(line: str, delimiter: str) -> list[str]:
    with suppress(csv.Error):
        return next(csv.reader([line[:50_000]], delimiter=delimiter, skipinitialspace=True))
    return []


def _fits(header: Header, rows: list[list[str]], reading: Reading) -> bool:
    """Whether it heads a table, and is not a sentence such as "like, comment, subscribe"."""
    if header_score(header.names, reading) > 1 and header.lines == 1:
        return True
    below = [row for row in rows[header.lines :] if any(row)]
    return 2 * sum(len(row) >= len(header.names) for row in below) >= len(below) and (bool(below) or header.lines == 1)


def _unknown_header(rows: list[list[str]], delimiter: str) -> list[str] | None:
    """The first row, if the lines are too regular to be plain text."""
    filled = [row for row in rows if any(row)]
    if len(filled) < 2 or len(filled[0]) < 2:
        return None
    regular = sum(len(row) == len(filled[0]) for row in filled) >= 0.8 * len(filled)
    # Sentences have commas too, but are not made of single words.
    like_names = all(re.fullmatch(r"[\w.]*", cell) for cell in filled[0]) and len(filled) > 2
    return filled[0] if regular and (delimiter == "\t" or like_names) else None
