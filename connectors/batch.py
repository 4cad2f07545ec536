"""The unit that is delivered, counted and remembered: the content of one Kafka record."""

from collections.abc import Sequence

import msgspec

from connectors.post import Post

DEFAULT_QUEUE = "default"
QUEUE_NAME = r"[A-Za-z0-9][A-Za-z0-9_.-]{0,63}"


class DeadLetter(msgspec.Struct, frozen=True):
    """A record, or one line of it, that could not be read."""

    reason: str
    payload: str
    origin: str  # where it stands in Kafka


class Batch(msgspec.Struct, frozen=True):
    id: str  # the same on every redelivery
    queue: str
    posts: Sequence[Post]
    run: str | None = None  # the replay whose totals it adds to
    dead_letters: Sequence[DeadLetter] = ()
