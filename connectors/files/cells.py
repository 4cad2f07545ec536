"""Turns one cell, of whatever type the file gave it, into a field of a post."""

import re
from collections.abc import Callable, Sequence
from typing import Any

from connectors.bluesky.parse import primary_language
from connectors.files.reading import BrokenRow
from connectors.post import MAX_TEXT_CHARS
from connectors.x import conventions

_MISSING = {"", "na", "n/a", "#n/a", "nan", "nat", "<na>", "null", "none", "-"}
_ROUNDED = re.compile(r"\d([.,]\d+)?[eE]\+\d\d")
_PLATFORMS = {"x": "x", "twitter": "x", "bluesky": "bluesky"}
_LANGUAGES = {"english": "en", "eng": "en", "indonesian": "id", "ind": "id"}


def by_value[T](convert: Callable[[Any], T], cells: Sequence[Any]) -> list[T]:
    """Convert a column that holds few distinct values."""
    try:
        distinct = set(cells)
    except TypeError:  # lists or objects
        return list(map(convert, cells))
    return list(map({cell: convert(cell) for cell in distinct}.__getitem__, cells))


def written(cell: object) -> str:
    """The cell as a spreadsheet shows it."""
    if isinstance(cell, float) and cell.is_integer():
        return str(int(cell)) if abs(cell) < 1e15 else f"{cell:E}"  # past 15 digits the last ones are lost
    return "" if cell is None else str(cell)


def optional(cell: object) -> str | None:
    value = "" if isinstance(cell, list | dict) else written(cell).strip()
    return None if value.lower() in _MISSING else value


def text(cell: object) -> str:
    if cell is None or isinstance(cell, list | dict | bytes):
        raise BrokenRow("has no text" if cell is None else "has a text that is not a string")
    value = written(cell)
    if len(value) > MAX_TEXT_CHARS:
        raise BrokenRow(f"has a text of {len(value):,} characters, past the limit of {MAX_TEXT_CHARS:,}")
    return value


def id(cell: object) -> str | None:
    value = optional(cell)
    return value[:-2] if value and value.endswith(".0") and value[:-2].isdecimal() else value


def is_rounded(id: str) -> bool:
    """Whether a spreadsheet has made it 1.23457E+18, as it has many other ids."""
    return bool(_ROUNDED.fullmatch(id))


def reference(cell: object) -> str | None:
    value = id(cell)
    return None if value and is_rounded(value) else value


def account(cell: object) -> str | None:
    if isinstance(cell, str) and cell.isidentifier():  # most are, and need no more care
        return None if (name := cell.lower()) in _MISSING else name
    if isinstance(cell, dict):
        cell = next((cell[key] for key in ("username", "screen_name", "handle", "name", "id") if key in cell), None)
    return (reference(cell) or "").removeprefix("@").lower() or None


def accounts(cell: object) -> list[str | None]:
    if isinstance(cell, str) and cell.isidentifier():
        return [account(cell)]
    if isinstance(cell, list):
        return list(map(account, cell))
    value = optional(cell) or ""
    # Many datasets call their label `target`.
    return [] if value in ("0", "1") else list(map(account, re.findall(r"""[^\s,;|\[\]'"]+""", value)))


def context(cell: object) -> str | None:
    return cell[:MAX_TEXT_CHARS] or None if isinstance(cell, str) else None


def language(cell: object) -> str | None:
    code = primary_language((optional(cell) or "").replace("_", "-"))
    return conventions.language(_LANGUAGES.get(code, code))


def source(cell: object) -> str:
    return _PLATFORMS.get(written(cell).strip().lower(), "")


def kind(cell: object) -> str:
    return cell if cell in ("edit", "delete") else "post"


def via(cell: object) -> str:
    return "x-api" if cell == "x-api" else ""
