"""What the models say about a post."""

import msgspec

EMOTIONS = ("happy-active", "happy-inactive", "unhappy-active", "unhappy-inactive", "neutral")
CATEGORIES = ("age", "ethnicity", "gender", "religion", "other")
SEVERITIES = ("low", "middle", "high")


class Verdict(msgspec.Struct, frozen=True, gc=False):
    id: str
    flagged: bool
    score: float
    category: str | None
    severity: str | None
    urgent: bool  # a threat of violence, or an urging to suicide
    emotion: str
    stages: dict[str, float]
    evidence: list[tuple[int, int]]  # character ranges in the post's text
    language: str
    language_supported: bool
    model: str
