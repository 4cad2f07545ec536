"""Checks what a moderator asks for, and puts the scripts' refusals into words."""

from collections.abc import Sequence

from msgspec import Struct

from review.errors import Conflict, NotFound, ReviewError
from review.layout import DAY

MAX_COUNT = 1000  # posts in one pull, page or script
MAX_NOTE_CHARS = 2000

_DECIDED = "was already {reason} by {by}; that decision must be undone first"
_SENTENCES = {
    "upheld": _DECIDED,
    "dismissed": _DECIDED,
    "escalated": "was escalated by {by}; uphold or dismiss it from the escalated posts",
    "held": "is leased to {by}; wait for their decision or for the lease to end",
    "lost": "is no longer leased to you, as the lease ended or the post was edited; open it again",
    "deleted": "was deleted by its author, so there is nothing left to review",
    "erased": "was erased along with its author, so there is nothing left to review",
    "expired": "passed the retention period, so there is nothing left to review",
    "undecided": "has no decision to undo",
    "not yours": "was decided by {by}; ask them or an admin to undo it",
}


class Refusal(Struct):
    reason: str
    by: str | None = None

    def error(self, id: str) -> ReviewError:
        if self.reason == "unknown":
            return NotFound(f"This queue has no post {id[:200]!r}; take an id from its list.")
        return Conflict(f"Post {id[:200]} {_SENTENCES[self.reason].format(reason=self.reason, by=self.by)}.")


def check_moderator(name: str) -> str:
    if not (0 < len(name) <= 64 and name.isprintable() and name == name.strip()):
        raise ReviewError(f"{name[:80]!r} is not a moderator's name; use 1 to 64 printable characters.")
    return name


def check_choice(value: str | None, choices: Sequence[str], kind: str) -> None:
    if value is not None and value not in choices:
        raise ReviewError(f"{value[:80]!r} is not {kind}; use {', '.join(choices[:-1])} or {choices[-1]}.")


def check_count(count: int, offset: int = 0) -> int:
    if not 1 <= count <= MAX_COUNT:
        raise ReviewError(f"{count} is not a number to fetch at once; ask for 1 to {MAX_COUNT:,}.")
    if not 0 <= offset < 2**32:
        raise ReviewError(f"{offset} is not an offset; count from 0.")
    return count


def check_lease(seconds: float) -> float:
    if not 0 < seconds <= 7 * DAY:
        raise ReviewError(f"{seconds:g} is not a lease's length; give seconds above 0 and up to a week.")
    return seconds


def check_note(note: str | None) -> str | None:
    if note and len(note) > MAX_NOTE_CHARS:
        raise ReviewError(f"The note is longer than {MAX_NOTE_CHARS:,} characters; shorten it.")
    return note or None


def check_case(case: int) -> int:
    if not 0 < case < 10**14:
        raise unknown_case(case)
    return case


def unknown_case(case: int) -> NotFound:
    return NotFound(f"This queue has no case {case}; take an id from its list of cases.")
