"""Posts as X's API v1.1 wrote them. An account archive has the same fields."""

from typing import Any, Literal

import msgspec

from connectors.files.times import from_export
from connectors.post import Post
from connectors.x import conventions


class _User(msgspec.Struct):
    id_str: str | None = None
    screen_name: str | None = None


class _Entities(msgspec.Struct):
    user_mentions: list[_User] = []


class _Extended(msgspec.Struct):
    full_text: str
    entities: _Entities | None = None


class _Status(msgspec.Struct):
    id_str: str
    text: str | None = None
    full_text: str | None = None
    extended_tweet: _Extended | None = None
    entities: _Entities | None = None
    user: _User | None = None
    in_reply_to_screen_name: str | None = None
    created_at: str | None = None
    lang: str | None = None
    retweeted_status: _Status | None = None
    quoted_status: _Status | None = None

    def __post_init__(self) -> None:
        if self.text is None and self.full_text is None:
            raise ValueError("it has no text")

    @property
    def whole_text(self) -> str:
        extended = self.extended_tweet
        return conventions.unescape(extended.full_text if extended else self.full_text or self.text or "")


class _Deleted(msgspec.Struct):
    id_str: str


def post_in(record: dict[str, Any], via: Literal["", "x-api"] = "x-api") -> Post:
    status = msgspec.convert(record, _Status)
    written = status.retweeted_status or status
    user = written.user or _User()
    author = (user.screen_name or user.id_str or "").lower() or None
    entities = (written.extended_tweet and written.extended_tweet.entities) or written.entities
    text = written.whole_text
    mentions = [user.screen_name for user in entities.user_mentions] if entities else conventions.mentions_in(text)
    return Post(
        text=text,
        id=status.id_str,
        source=conventions.SOURCE,
        author=author,
        targets=conventions.targets(author, [written.in_reply_to_screen_name, *mentions]),
        context=written.quoted_status.whole_text if written.quoted_status else None,
        time=from_export(status.created_at),
        language=conventions.language(written.lang),
        link=conventions.link(written.id_str),
        repost_of=written.id_str if status.retweeted_status else None,
        via=via,
    )


def deletions_in(notice: dict[str, Any]) -> list[Post]:
    """The stream put notices among its posts. Only a deletion matters."""
    if "delete" not in notice:
        return []
    return [conventions.deletion(msgspec.convert(notice["delete"].get("status"), _Deleted).id_str)]
