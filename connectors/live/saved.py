"""The file of `--save`: posts as JSON Lines, which follow deletions and edits as the queue does.

A deletion is appended like any event, so that it survives a kill. Tidying then takes it out, with its post.
"""

import math
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Self

import msgspec

from connectors import record
from connectors.durable import sync
from connectors.errors import ConnectorError
from connectors.live.recent import Recent
from connectors.live.waits import Timer
from connectors.post import Post

TIDY_SECONDS = 3600


class _Line(Post, frozen=True):
    """Whoever labels the file may write any value there."""

    label: object = None  # type: ignore[assignment]


_decoder = msgspec.json.Decoder(_Line)


class SavedPosts:
    def __init__(self, path: Path) -> None:
        self.path = path
        self._untidy = False
        self._tidying = Timer()

    def __enter__(self) -> Self:
        if self.path.exists() and not (self.path.is_file() and self._is_ours()):
            raise ConnectorError(f"{self.path} exists and is not a file of saved posts; give --save another name.")
        try:
            self._tidy()  # the last run may have been killed
        except OSError as error:
            raise ConnectorError(f"{self.path} cannot be written ({error.strerror}); check --save.") from None
        return self

    def __exit__(self, *_: object) -> None:
        if self._untidy:
            self._tidy()

    def append(self, posts: Sequence[Post]) -> None:
        self.path.touch(mode=0o600)  # it may have been moved away for labelling
        with self.path.open("ab") as file:
            file.writelines(lines for _, lines in record.pack(posts))
            sync(file)
        self._untidy |= any(post.kind != "post" for post in posts)

    def tidy_if_due(self) -> None:
        if self._untidy and self._tidying.due:
            self._tidy()

    def versions(self, source: str) -> Iterable[tuple[str, str]]:
        """For each post from `source`, the id of its first version and that of its newest edit here."""
        held: dict[str, Post] = {}
        for post in self._posts():
            first_id = post.edit_of or post.repost_of or post.id
            if post.source == source and (first_id not in held or _written(post) > _written(held[first_id])):
                held[first_id] = post
        return [(first_id, post.id) for first_id, post in held.items() if post.kind != "delete"]

    def _posts(self) -> Iterator[Post]:
        return (post for _, post in self._lines() if post)

    def _is_ours(self) -> bool:
        line, post = next(self._lines(), (b"", None))
        return bool(post) or not line

    def _lines(self) -> Iterator[tuple[bytes, Post | None]]:
        if not self.path.exists():
            return
        with self.path.open("rb") as file:
            for line in file:
                try:
                    post = _decoder.decode(line)
                except msgspec.DecodeError, UnicodeError, RecursionError:
                    yield line, None
                else:
                    yield line, post if post.source in ("x", "bluesky") else None

    def _tidy(self) -> None:
        """Drop deleted posts, versions since edited, and repeats. Other lines stay as they are, labels and all."""
        self.path.touch(mode=0o600)
        stale_before: dict[str, float] = {}
        for post in self._posts():
            if post.kind != "post":
                stale_before[post.key] = max(_written(post), stale_before.get(post.key, 0))
        recent = Recent()
        # Always the same name, so that a draft left by a kill does not keep deleted posts.
        draft = self.path.with_name(f".{self.path.name}.draft")
        with draft.open("wb") as file:
            draft.chmod(self.path.stat().st_mode)
            for line, saved in self._lines():
                if saved is None:
                    if line.endswith(b"\n"):  # else a kill cut it short, and its post will be read again
                        file.write(line)
                elif (saved.time or 0) >= stale_before.get(saved.key, 0) and recent.add(saved):
                    file.write(line.rstrip(b"\n") + b"\n")
            sync(file)
        draft.replace(self.path)
        self._untidy = False
        self._tidying.set(TIDY_SECONDS)


def _written(post: Post) -> float:
    """When the event replaced its post's earlier text."""
    return {"post": 0, "edit": post.time or 0, "delete": math.inf}[post.kind]
