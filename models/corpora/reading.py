"""Helpers that the corpus loaders share."""

import csv
import html
import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

ESCAPE = re.compile(r"\\+(?:x([0-9a-fA-F]{2})|u([0-9a-fA-F]{4})|U(00[01][0-9a-fA-F]{5})|([nrt])|(['\"]))")
LINE_BREAK = re.compile(r"<br\s*/?>")


def table(path: Path, delimiter: str = ",", quoted: bool = True) -> Iterator[dict[str, str]]:
    with path.open(newline="", encoding="utf-8", errors="replace") as file:
        yield from csv.DictReader(file, delimiter=delimiter, quoting=csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE)


def lines(path: Path) -> list[str]:
    # Not splitlines(): tweets hold form feeds and Unicode line separators.
    return path.read_text(encoding="utf-8", errors="replace").rstrip("\n").split("\n")


def records(path: Path) -> Iterator[dict[str, Any]]:
    return map(json.loads, lines(path))


def unescape(text: str) -> str:
    """Undo the HTML entities and Python-style escapes that collectors left in the text."""
    if "\\" in text:
        # The round trip joins emoji that were escaped as two surrogates.
        text = ESCAPE.sub(_escaped_character, text).encode("utf-16", "surrogatepass").decode("utf-16", "ignore")
    return LINE_BREAK.sub(" ", html.unescape(html.unescape(text))).strip()


def _escaped_character(match: re.Match[str]) -> str:
    code = match[1] or match[2] or match[3]
    return chr(int(code, 16)) if code else match[5] or " "
