"""Puts posts, times and numbers into words for the templates. It returns plain strings, which the templates escape."""

import re
import time
from collections.abc import Iterable
from datetime import UTC, datetime

from review.views import duration

# These make a text read in another order than it was written in, so they are shown instead of obeyed.
_OVERRIDES = {0x202D: "\u27e6LRO\u27e7", 0x202E: "\u27e6RLO\u27e7"}


def pieces(text: str, evidence: Iterable[tuple[int, int]] = (), limit: int | None = None) -> list[tuple[str, bool]]:
    """Cut a text into (piece, is evidence) by code points. With `limit`, keep that many around the first evidence."""
    ranges = sorted(evidence)
    first, last = 0, len(text)
    if limit and last > limit:
        if ranges and ranges[0][1] > limit:
            first = max(0, min(ranges[0][0] - limit // 4, last - limit))
        last = first + limit
    cut, position = [("… " if first else "", False)], first
    for start, end in ranges:
        start, end = max(start, position), min(end, last)
        if start < end:
            cut += [(text[position:start], False), (text[start:end], True)]
            position = end
    cut += [(text[position:last], False), (" …" if last < len(text) else "", False)]
    return [(piece.translate(_OVERRIDES), marked) for piece, marked in cut if piece]


def is_web_link(link: str | None) -> bool:
    return bool(link and re.fullmatch(r"https?://[^\s\x00-\x1f]+", link, re.IGNORECASE))


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def clock(moment: float, form: str = "%d %b %Y, %H:%M UTC") -> str:
    try:
        return datetime.fromtimestamp(moment, UTC).strftime(form).removeprefix("0" if form.startswith("%d") else "")
    except ValueError, OverflowError, OSError:  # a post says when it was written, and can say anything
        return "an unknown time"


def ago(moment: float) -> str:
    age = time.time() - moment
    if not -60 < age < 7 * 86_400:
        return clock(moment)
    return "just now" if age < 60 else f"{duration(age)} ago"


def percent(share: float) -> str:
    return f"{100 * share:.3g}%"
