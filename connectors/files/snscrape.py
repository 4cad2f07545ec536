"""Posts as snscrape writes them, in its older layout (`content`) and its newer one (`rawContent`)."""

from typing import Any

import msgspec

from connectors.files.times import from_export
from connectors.post import Post
from connectors.x import conventions


class _User(msgspec.Struct):
    username: str | None = None


class _Tweet(msgspec.Struct, rename="camel"):
    id: int | str
    raw_content: str | None = None
    content: str | None = None  # a quoted post that is gone has neither
    user: _User | None = None
    date: str | None = None
    lang: str | None = None
    conversation_id: int | str | None = None
    in_reply_to_user: _User | None = None
    mentioned_users: list[_User] | None = None
    retweeted_tweet: _Tweet | None = None
    quoted_tweet: _Tweet | None = None

    @property
    def text(self) -> str:
        return conventions.unescape(self.raw_content or self.content or "")


def post_in(record: dict[str, Any]) -> Post:
    tweet = msgspec.convert(record, _Tweet)
    written = tweet.retweeted_tweet or tweet
    if written.raw_content is None and written.content is None:
        raise msgspec.ValidationError("it has no text")
    author = written.user.username.lower() if written.user and written.user.username else None
    addressed = filter(None, [written.in_reply_to_user, *(written.mentioned_users or ())])
    return Post(
        text=written.text,
        id=str(tweet.id),
        source=conventions.SOURCE,
        author=author,
        targets=conventions.targets(author, (user.username for user in addressed)),
        conversation=str(written.conversation_id) if written.conversation_id else None,
        context=(written.quoted_tweet.text or None) if written.quoted_tweet else None,
        time=from_export(tweet.date),
        language=conventions.language(written.lang),
        link=conventions.link(str(written.id)),
        repost_of=str(written.id) if tweet.retweeted_tweet else None,
    )
