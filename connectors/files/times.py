"""Reads a column of times as Unix seconds. A time with no zone is taken as UTC."""

import re
import warnings
from collections.abc import Sequence
from contextlib import suppress
from datetime import UTC, date, datetime
from typing import Any

from connectors.files import cells
from connectors.files.reading import Reading, quoted

_NUMBER = re.compile(r"\d+([.,]\d+)?")
_DAY_AND_MONTH = re.compile(r"(\d\d?)([/.-])(\d\d?)\2(\d{4}|\d\d)\b,?")
_SPREADSHEET_1970 = 25_569  # spreadsheets count days from 1899-12-30
_YEAR_2100 = 4_102_444_800


def seconds(moment: datetime) -> float:
    return (moment if moment.tzinfo else moment.replace(tzinfo=UTC)).timestamp()


def with_date(day: object, time: object) -> object:
    """Join a `date` cell and a `time` cell that holds only the time of day."""
    if cells.optional(time) is None:
        return day
    return f"{day} {time}" if re.match(r"\s*\d\d?:\d\d", str(time)) else time


class Times:
    def __init__(self, reading: Reading) -> None:
        self._reading = reading
        self._order = reading.options.date_order

    def read(self, column: Sequence[Any], lines: Sequence[int]) -> list[float | None]:
        with suppress(TypeError, ValueError):
            if column and isinstance(column[0], str) and column[0][4:5] == "-":
                return list(map(seconds, map(datetime.fromisoformat, column)))
        return self._each(column, lines)

    def _each(self, column: Sequence[Any], lines: Sequence[int]) -> list[float | None]:
        self._order = self._order or self._find_order(column, lines)
        times: list[float | None] = []
        for cell, line in zip(column, lines, strict=True):
            try:
                times.append(self._time(cell))
            except ValueError, OverflowError, Warning:
                self._reading.warn(line, f"is kept without its time, since {quoted(cell)} is not a date")
                times.append(None)
        return times

    def _find_order(self, column: Sequence[Any], lines: Sequence[int]) -> str | None:
        """Only a number above 12, or the dots of 31.12.2024, can tell the day from the month."""
        unclear = None
        for cell, line in zip(column, lines, strict=True):
            if isinstance(cell, str) and (found := _DAY_AND_MONTH.match(cell.strip())):
                first, second = int(found[1]), int(found[3])
                if second > 12 >= first:
                    return "month-first"
                if first > 12 >= second or found[2] == ".":
                    return "day-first"
                if first != second and max(first, second) <= 12:
                    unclear = unclear or f"has the date {quoted(cell)} on {self._reading.unit} {line}"
        if unclear:
            raise self._reading.error(
                f"{unclear}, which reads two ways: pass --date-order day-first or --date-order month-first"
            )
        return None

    def _time(self, cell: object) -> float | None:
        if isinstance(cell, datetime):
            return seconds(cell)
        if isinstance(cell, date):
            return seconds(datetime(cell.year, cell.month, cell.day))
        text = f"{cell:f}" if isinstance(cell, float) and cell > 1e14 else cells.optional(cell)
        if text is None:
            return None
        if _NUMBER.fullmatch(text) and not re.fullmatch(r"20\d{6}(\d{6})?", text):  # but for 20241231
            return _from_number(float(text.replace(",", ".")))
        if found := _DAY_AND_MONTH.match(text):
            day, month = (found[1], found[3]) if self._order == "day-first" else (found[3], found[1])
            year = found[4] if len(found[4]) == 4 else "20" + found[4]
            text = f"{year}-{month:0>2}-{day:0>2}{text[found.end() :]}"
        return _from_text(text)


def _from_number(number: float) -> float:
    if 36_526 <= number < 73_051:  # a spreadsheet's days, from 2000 to 2099
        return round((number - _SPREADSHEET_1970) * 86_400, 3)
    for unit in (1, 1e3, 1e6, 1e9):
        if number / unit < _YEAR_2100:
            return number / unit
    raise ValueError(number)


def _from_text(text: str) -> float:
    with suppress(ValueError):
        if text[4:5] == "-":  # in 20241231100000, it would take the first digit of the hour for a "T"
            return seconds(datetime.fromisoformat(text))
    with suppress(ValueError):
        return datetime.strptime(text, "%a %b %d %H:%M:%S %z %Y").timestamp()  # API v1.1's
    if len(text) > 60 or not re.search(r"(19|20)\d\d|\d-[A-Za-z]{3}-\d\d", text):
        raise ValueError(text)  # dateutil would fill in this year
    from dateutil.parser import parse

    with warnings.catch_warnings(action="error"):  # it only warns of a zone that it does not know
        return seconds(parse(text, default=datetime(2000, 1, 1)))


def from_export(text: str | None) -> float | None:
    """A time that a tool wrote, so one whose day and month cannot be confused."""
    try:
        return _from_text(text) if text else None
    except ValueError, OverflowError, Warning:
        return None
