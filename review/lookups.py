"""The stored posts that must be checked against X, which does not announce its deletions."""

from collections.abc import Iterator

from redis import Redis

from review.events import read_content
from review.scripts import Scripts


class Lookups:
    def __init__(self, redis: Redis, queue: str) -> None:
        self._scripts = Scripts(redis, queue)

    def stored(self) -> Iterator[tuple[str, str]]:
        """Each post from X's API that still has its text: its first id, and the id of the version that is stored."""
        redis, keys = self._scripts.redis, self._scripts.keys
        self._scripts.check_layout()
        cursor = None
        while cursor != 0:
            cursor, ids = redis.sscan(keys.lookups, cursor or 0, count=500)
            for id, content in zip(ids, redis.hmget(keys.contents, ids) if ids else [], strict=True):
                if content:
                    first_id = id.decode().partition(":")[2]
                    yield first_id, read_content(content).edit_id or first_id
