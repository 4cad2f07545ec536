"""The counts that the intake and the desk report."""

from typing import Literal

from msgspec import Struct

Span = Literal["hour", "day", "week", "month"]


class RunTotals(Struct, frozen=True):
    """One replay's events. It is complete when seen + deleted + dead_letters is the number sent."""

    seen: int = 0
    flagged: int = 0
    queued: int = 0  # flagged posts that the queue did not have yet
    deleted: int = 0
    dead_letters: int = 0
    unsupported_language: int = 0
    true_positives: int = 0
    false_positives: int = 0
    false_negatives: int = 0
    true_negatives: int = 0


class Stats(Struct, frozen=True):
    """flagged + sampled = pending + claimed + decided + removed."""

    seen: int = 0  # posts and edits scored
    flagged: int = 0  # distinct posts: a repost or a second replay adds none
    sampled: int = 0
    pending: int = 0
    claimed: int = 0
    decided: int = 0  # upheld + dismissed + escalated
    upheld: int = 0
    dismissed: int = 0
    escalated: int = 0
    removed: int = 0  # deleted, erased or expired before a decision
    expired: int = 0  # of those, the ones that outlived the retention period
    cases: int = 0  # with open posts
    deleted: int = 0  # deletions received
    dead_letters: int = 0
    unsupported_language: int = 0
    webhooks_waiting: int = 0
    webhooks_failed: int = 0
    oldest_seconds: float | None = None  # how long the oldest open post has waited


class Period(Struct, frozen=True):
    """One step of the dashboard's series, by time of arrival."""

    start: float
    seen: int
    flagged: int  # flagged verdicts, so flagged / seen is the flag rate
    decided: int
    dead_letters: int
    backlog: int  # open posts at its end
    categories: dict[str, int]  # of flagged posts
    emotions: dict[str, int]  # of all posts


class Agreement(Struct, frozen=True):
    """Decisions on flagged posts that scored from `low` to `high`."""

    low: float
    high: float
    upheld: int
    dismissed: int


class Missed(Struct, frozen=True):
    """What the reviewed sample says of the unflagged posts. The interval is Wilson's, at 95%."""

    reviewed: int
    upheld: int
    unflagged: int
    estimate: int  # unflagged posts that moderators would uphold
    low: int
    high: int


class Dashboard(Struct, frozen=True):
    stats: Stats
    step_seconds: int
    series: list[Period]  # oldest first, with no gaps
    backlog_ages: dict[str, int]  # open posts by their wait, youngest first
    top_targets: list[tuple[str, int]]  # over the UTC days that the span touches
    agreement: list[Agreement]  # ten bands, over all time
    missed: Missed | None  # None until a sampled post is decided


class Preview(Struct, frozen=True):
    """What a threshold would have done to the posts of the last `days` days, and to all decided ones."""

    threshold: float
    days: int
    seen: int
    flagged: int  # as it happened
    would_flag: int
    upheld: int
    upheld_lost: int  # upheld posts that score under the threshold
    dismissed: int
    dismissed_spared: int
