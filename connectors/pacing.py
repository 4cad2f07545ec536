"""Slows a replay to a rate, or to a multiple of its original timing."""

import time
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

from connectors.errors import ConnectorError
from connectors.post import Post

TICKS_A_SECOND = 20

# Posts that go together, and when, in seconds from the start. The groups depend on the input alone and never on the
# clock, so a resumed replay forms the same batches.
Timed = tuple[float, Sequence[Post]]


def at_rate(batches: Iterable[Sequence[Post]], rate: float) -> Iterator[Timed]:
    size = max(1, int(rate / TICKS_A_SECOND))
    sent = 0
    for posts in batches:
        for start in range(0, len(posts), size):
            group = posts[start : start + size]
            sent += len(group)
            yield (sent - 1) / rate, group


def at_speed(batches: Iterable[Sequence[Post]], speed: float) -> Iterator[Timed]:
    """A post is due at its distance from the first one, so newest-first files keep their rhythm too."""
    first: float | None = None
    latest = 0

    def tick(post: Post) -> int:
        nonlocal first, latest
        if post.time is not None:
            first = post.time if first is None else first
            latest = max(latest, int(abs(post.time - first) / speed * TICKS_A_SECOND))
        return latest

    for posts in batches:
        if first is None and all(post.time is None for post in posts):
            raise ConnectorError("--speed needs the posts' times, and this file has none; use --rate.")
        for due, group in groupby(posts, tick):
            yield due / TICKS_A_SECOND, list(group)


def on_time(groups: Iterable[Timed]) -> Iterator[Sequence[Post]]:
    start: float | None = None
    for due, posts in groups:
        if start is None:
            start = time.monotonic() - due
        late = time.monotonic() - start - due
        if late > 1:
            start += late  # after a stall, go on at the same pace and not in a burst
        time.sleep(max(0, -late))
        yield posts


def skip(groups: Iterable[Timed], count: int) -> Iterator[Timed]:
    """Leave out the first `count` posts."""
    for due, posts in groups:
        if count < len(posts):
            yield due, posts[count:]
        count = max(0, count - len(posts))
