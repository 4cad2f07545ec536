"""The unit that is delivered, counted and remembered: the content of one Kafka record."""

import os
from collections.abc import Sequence

import msgspec

from connectors.post import Post

DEFAULT_QUEUE = "default"
QUEUE_NAME = r"[A-Za-z0-9][A-Za-z0-9_.-]{0,63}"


class DeadLetter(msgspec.Struct, frozen=True):
    """The lines of one record that could not be read."""

    reason: str
    payload: str
    origin: str  # where it stands in Kafka


class Batch(msgspec.Struct, frozen=True):
    id: str  # the same on every redelivery
    queue: str
    posts: Sequence[Post]
    run: str | None = None  # the replay whose totals it adds to
    dead_letters: Sequence[DeadLetter] = ()


class Stamper:
    """Turns posts into batches for one queue.

    A replay's batch is named by its place in the run, so one that is sent again after an interruption counts once.
    """

    def __init__(self, queue: str, run: str | None = None, position: int = 0, language: str | None = None) -> None:
        self.queue = queue
        self.run = run
        self.position = position
        self.language = language  # for posts that have no tag

    def stamp(self, posts: Sequence[Post]) -> Batch:
        name = f"{self.run}-{self.position}-{len(posts)}" if self.run else os.urandom(12).hex()
        self.position += len(posts)
        if self.language:
            posts = [post if post.language else msgspec.structs.replace(post, language=self.language) for post in posts]
        return Batch(name, self.queue, posts, self.run)
