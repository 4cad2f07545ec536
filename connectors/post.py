"""The one event type that every source produces."""

from hashlib import blake2b
from typing import Literal

import msgspec

MAX_TEXT_CHARS = 100_000


class Post(msgspec.Struct, frozen=True, omit_defaults=True, gc=False):
    """A post, an edit of one, or a deletion. Only a deletion has no text."""

    text: str = ""
    id: str = ""
    label: bool | None = None  # from a labelled file: true for bullying
    source: str = ""  # "x" or "bluesky"; empty for no known platform
    author: str | None = None  # who wrote the text, also in a repost
    targets: tuple[str, ...] = ()  # whom it answers, then whom it mentions
    conversation: str | None = None
    context: str | None = None  # the text that it answers or quotes
    time: float | None = None  # Unix seconds
    language: str | None = None
    link: str | None = None
    repost_of: str | None = None  # the original's id
    edit_of: str | None = None  # the first version's id
    kind: Literal["post", "edit", "delete"] = "post"
    via: Literal["", "x-api"] = ""  # X's terms forbid training on what its API returns

    @property
    def key(self) -> str:
        """The name of the queue item. Reposts and edits share their original's."""
        first_id = self.edit_of or self.repost_of or self.id
        if self.source:
            return f"{self.source}:{first_id}"
        # Two datasets both number their rows from 1.
        return f"{first_id}-{blake2b(self.text.encode(), digest_size=5).hexdigest()}"
