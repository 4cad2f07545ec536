"""The day's spend, shared by every watcher with the same home folder.

X charges for each post and user in a response, expansions included, once per UTC day. So the ledger is a file for the
day with a line for each thing paid for, and watchers only append to it.
"""

import fcntl
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from connectors.durable import sync

DOLLARS_A_POST = 0.005
USER_COST = 2  # in posts
DEAREST_RESULT = 1 + USER_COST + 2  # the post, its author, and the posts that it answers and quotes
SMALLEST_PAGE = 10
SMALLEST_BUDGET = SMALLEST_PAGE * DEAREST_RESULT
DAY = 86_400


def midnight_after(seconds: float) -> float:
    """When the budget is renewed."""
    return (seconds // DAY + 1) * DAY


class Budget:
    """Counts in posts. Safe to share between threads."""

    def __init__(self, folder: Path, limit: int) -> None:
        self.limit = limit
        self._folder = folder
        self._guard = threading.Lock()
        self._ledger: Path | None = None
        self._read_bytes = 0
        self._paid: set[bytes] = set()
        self._spent = 0

    @property
    def spent(self) -> int:
        with self._guard:
            self._catch_up()
            return self._spent

    @property
    def left(self) -> int:
        return self.limit - self.spent

    @property
    def exhausted(self) -> bool:
        return self.left < SMALLEST_BUDGET

    def unpaid(self, post_ids: list[str]) -> list[str]:
        """The posts that would be charged for if they were read now."""
        with self._guard:
            self._catch_up()
            return [id for id in post_ids if f"post {id}".encode() not in self._paid]

    @contextmanager
    def turn(self) -> Iterator[None]:
        """Hold this from sizing a request until it is charged, so that two watchers cannot spend the same rest."""
        with (self._folder / "x-spend.lock").open("a") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            yield

    def charge(self, response: dict[str, Any]) -> None:
        with self._guard:
            ledger = self._catch_up()
            if entries := set(_charged_in(response)) - self._paid:
                with ledger.open("ab") as file:
                    # The first newline ends whatever a power cut left half written.
                    file.write(b"\n" + b"\n".join(entries) + b"\n")
                    sync(file)

    def _catch_up(self) -> Path:
        """Read what any watcher has added to today's ledger."""
        ledger = self._folder / f"x-spend-{datetime.fromtimestamp(time.time(), UTC):%Y-%m-%d}.txt"
        if ledger != self._ledger:
            self._ledger, self._read_bytes, self._paid, self._spent = ledger, 0, set(), 0
            for old in sorted(self._folder.glob("x-spend-*.txt"))[:-31]:
                old.unlink(missing_ok=True)
        with ledger.open("a+b") as file:
            file.seek(self._read_bytes)
            whole_lines, newline, _ = file.read().rpartition(b"\n")
        self._read_bytes += len(whole_lines + newline)
        entries = set(whole_lines.split(b"\n")) - self._paid - {b""}
        self._paid |= entries
        self._spent += sum(USER_COST if entry.startswith(b"user") else 1 for entry in entries)
        return ledger


def _charged_in(response: dict[str, Any]) -> Iterator[bytes]:
    data, includes = response.get("data") or [], response.get("includes") or {}
    posts = [*(data if isinstance(data, list) else [data]), *includes.get("tweets", ()), *includes.get("posts", ())]
    for kind, resources in (("post", posts), ("user", includes.get("users", ()))):
        yield from (f"{kind} {resource.get('id')}".encode() for resource in resources if isinstance(resource, dict))
