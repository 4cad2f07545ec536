"""What the readers of one file share: its options, and the account of its broken rows."""

import logging
from collections.abc import Sequence
from typing import Any

import msgspec

from connectors.errors import ConnectorError
from connectors.files.options import Options
from connectors.post import Post

log = logging.getLogger(__name__)

MAX_REPORTS = 20


class BrokenRow(Exception):
    """One row cannot be read. The message follows the words "line 7"."""


class Rows(msgspec.Struct):
    """What every reader yields."""

    posts: list[Post]
    labels: Sequence[Any] | None = None  # as written


class Reading:
    def __init__(self, name: str, options: Options) -> None:
        self.name = name
        self.options = options
        self.unit = "line"
        self.share_done: float | None = None  # where the bytes read do not tell
        self.broken = 0
        self.first_problem = ""
        self._rows = 0
        self._problems = 0
        self._unlogged: list[tuple[int, str]] = []

    def number(self, rows: int) -> range:
        """The next row numbers, which stand in for ids. A broken row takes one too."""
        self._rows += rows
        return range(self._rows - rows + 1, self._rows + 1)

    def skip(self, line: int, reason: str) -> None:
        self.broken += 1
        self.first_problem = self.first_problem or f"{self.unit} {line} {reason}"
        self.warn(line, f"{reason} (skipped)")

    def warn(self, line: int, reason: str) -> None:
        self._problems += 1
        if self._problems <= MAX_REPORTS:
            self._unlogged.append((line, f"{self.name}: {self.unit} {line} {reason}"))

    def error(self, cause: str) -> ConnectorError:
        return ConnectorError(f"{self.name} {cause}")

    def log_problems(self) -> None:
        for _, message in sorted(self._unlogged):
            log.warning("%s", message)
        self._unlogged.clear()

    def log_summary(self) -> None:
        self.log_problems()
        if self._problems > MAX_REPORTS:
            log.warning("%s: %s more problems are not shown", self.name, f"{self._problems - MAX_REPORTS:,}")
        if self.broken:
            rows = "1 broken row was" if self.broken == 1 else f"{self.broken:,} broken rows were"
            log.warning("%s: %s skipped", self.name, rows)


def quoted(value: object) -> str:
    """A value from the file, short enough for a message."""
    text = str(value)
    return repr(text if len(text) <= 40 else text[:40] + "...")


def listed(values: Sequence[object]) -> str:
    return ", ".join(map(quoted, values[:12])) + (", ..." if len(values) > 12 else "")
