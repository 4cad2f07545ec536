"""Finds a table's header below any title, and tells a table from plain text."""

import csv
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
    lines = [line.decode(errors="replace") for line in head.split(b"\n", 2 * SEARCHED_ROWS)[:-1]]
    for delimiter in _DELIMITERS:
        if header_score(names := _cells(lines[0], delimiter), reading) > 2:
            return Header([name.strip() for name in names], 1, delimiter)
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
    is_table = any(_is_regular(rows, lines[first], delimiter) for delimiter, rows in tables.items())
    if is_table or ((surely or "text" in reading.options.columns) and any(map(any, whole))):
        names = max((rows[first] for rows in tables.values()), key=len)
        raise reading.error(f"{no_column('text', names, reading)}, or pass --input-format text for plain text")
    return None


def _cells(line: str, delimiter: str) -> list[str]:
    with suppress(csv.Error):
        return next(csv.reader([line[:50_000]], delimiter=delimiter, skipinitialspace=True))
    return []


def _fits(header: Header, rows: list[list[str]], reading: Reading) -> bool:
    """Whether it heads a table, and is not a sentence such as "like, comment, subscribe"."""
    fitting = [len(row) >= len(header.names) for row in rows[header.lines :] if any(row)]
    if header_score(header.names, reading) > 1:
        return header.lines == 1 or any(fitting)
    return 2 * sum(fitting) >= len(fitting) and (bool(fitting) or header.lines == 1)


def _is_regular(rows: list[list[str]], first_line: str, delimiter: str) -> bool:
    """Whether the lines are too much alike to be plain text."""
    filled = [row for row in rows if any(row)]
    if len(filled) < 2 or len(filled[0]) < 2:
        return False
    regular = sum(len(row) == len(filled[0]) for row in filled) >= 0.8 * len(filled)
    # Sentences have commas too, but with a space after them.
    like_names = delimiter + " " not in first_line and max(map(len, filled[0])) <= 40
    return regular and (delimiter == "\t" or like_names)
