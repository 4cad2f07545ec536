"""Turns X API v2 payloads into posts. Fields are read under both their `tweet` and their `post` names."""

from collections.abc import Callable, Iterator
from datetime import datetime
from functools import partial
from typing import Any

import msgspec

from connectors.post import Post
from connectors.x import conventions


class _User(msgspec.Struct):
    id: str | int | None = None
    username: str | None = None


class _Entities(msgspec.Struct):
    mentions: list[_User] | None = None


class _Note(msgspec.Struct):
    text: str
    entities: _Entities | None = None


class _Tweet(msgspec.Struct):
    """A post or a reference to one. twarc's flat form fills references and users in place."""

    id: str | int
    text: str | None = None
    type: str | None = None
    author_id: str | int | None = None
    username: str | None = None
    author: _User | None = None
    in_reply_to_user_id: str | int | None = None
    in_reply_to_user: _User | None = None
    conversation_id: str | int | None = None
    created_at: datetime | None = None
    lang: str | None = None
    entities: _Entities | None = None
    note_tweet: _Note | None = None
    note_post: _Note | None = None
    referenced_tweets: list[_Tweet] | None = None
    referenced_posts: list[_Tweet] | None = None
    edit_history_tweet_ids: list[str | int] | None = None
    edit_history_post_ids: list[str | int] | None = None

    @property
    def full_text(self) -> str:
        note = self.note_tweet or self.note_post
        return conventions.unescape(note.text if note else self.text or "")

    @property
    def references(self) -> list[_Tweet]:
        return self.referenced_tweets or self.referenced_posts or []

    @property
    def versions(self) -> list[str]:
        return [str(id) for id in self.edit_history_tweet_ids or self.edit_history_post_ids or [self.id]]

    @property
    def mentions(self) -> list[_User]:
        note = self.note_tweet or self.note_post
        listed = [entities for entities in (self.entities, note and note.entities) if entities]
        if not listed:
            return [_User(username=name) for name in conventions.mentions_in(self.full_text)]
        return [user for entities in listed for user in entities.mentions or ()]

    def users(self) -> Iterator[_User]:
        yield from self.mentions
        yield from (user for user in (self.author, self.in_reply_to_user) if user)
        yield _User(self.author_id, self.username)
        for reference in self.references:
            yield from reference.users()


class _Includes(msgspec.Struct):
    users: list[Any] = []
    tweets: list[Any] = []
    posts: list[Any] = []


class _Response(msgspec.Struct):
    data: list[Any] | dict[str, Any] = []
    includes: _Includes = msgspec.field(default_factory=_Includes)


class _Page:
    """What the posts of one response refer to."""

    def __init__(self, tweets: list[_Tweet], users: list[_User]) -> None:
        self._tweets = {str(tweet.id): tweet for tweet in tweets}
        # A mention gives the handle of an account for free, where an expansion is paid for.
        known = [user for tweet in tweets for user in tweet.users()] + users
        self._handles = {str(user.id): user.username.lower() for user in known if user.id and user.username}

    def post(self, tweet: _Tweet) -> Post:
        time = tweet.created_at.timestamp() if tweet.created_at else None
        original = self._referenced(tweet, "retweeted")
        if original is None:
            return self._written(tweet, time)
        if original.text is None:
            # The original was not included, so the repost's own shortened copy is all there is.
            author, text = conventions.split_repost(tweet.text or "")
            original = _Tweet(original.id, text, author_id=author, lang=tweet.lang, entities=tweet.entities)
        return msgspec.structs.replace(
            self._written(original, time), id=str(tweet.id), repost_of=original.versions[0], edit_of=None, kind="post"
        )

    def _written(self, tweet: _Tweet, time: float | None) -> Post:
        id, first_id = str(tweet.id), tweet.versions[0]
        author = self._account(tweet.author_id)
        mentioned = (user.username or self._account(user.id) for user in tweet.mentions)
        answered = self._referenced(tweet, "replied_to") or self._referenced(tweet, "quoted")
        return Post(
            text=tweet.full_text,
            id=id,
            source=conventions.SOURCE,
            author=author,
            targets=conventions.targets(author, [self._reply_target(tweet), *mentioned]),
            conversation=str(tweet.conversation_id) if tweet.conversation_id else None,
            context=(answered.full_text or None) if answered else None,
            time=time,
            language=conventions.language(tweet.lang),
            link=conventions.link(id),
            edit_of=first_id if first_id != id else None,
            kind="edit" if first_id != id else "post",
            via="x-api",
        )

    def _referenced(self, tweet: _Tweet, kind: str) -> _Tweet | None:
        for reference in tweet.references:
            if reference.type == kind:
                return self._tweets.get(str(reference.id), reference)
        return None

    def _account(self, id: str | int | None) -> str | None:
        return self._handles.get(str(id), str(id)) if id else None

    def _reply_target(self, tweet: _Tweet) -> str | None:
        id = tweet.in_reply_to_user_id
        if id and id != tweet.author_id and str(id) not in self._handles:
            # Until 2021 a mention had no id. A reply opens with the account that it answers.
            opening = tweet.mentions[:1] if (tweet.text or "").startswith("@") else []
            if opening and not opening[0].id:
                return opening[0].username
        return self._account(id)


def posts_in(payload: dict[str, Any], report: Callable[[str], None]) -> list[Post]:
    """The posts of a response page, a stream event, or one bare or flattened post.

    `report` gets the reason for each part that cannot be read, and the rest go through.
    """
    read = partial(_read, report=report)
    posts = []
    for response in read([{"data": payload} if "id" in payload else payload], _Response):
        tweets = list(read(response.data if isinstance(response.data, list) else [response.data], _Tweet))
        included = read(response.includes.tweets + response.includes.posts, _Tweet)
        page = _Page([*included, *tweets], list(read(response.includes.users, _User)))
        for tweet in tweets:
            if tweet.text is None:
                report(f"{tweet.id} has no text")
            else:
                posts.append(page.post(tweet))
    return posts


def versions_in(response: dict[str, Any]) -> dict[str, str]:
    """The id of each post's latest version, by that of its first."""
    tweets = _read(response.get("data") or [], _Tweet, report=lambda reason: None)
    return {tweet.versions[0]: tweet.versions[-1] for tweet in tweets}


def _read(items: list[Any], shape: type[Any], report: Callable[[str], None]) -> Iterator[Any]:
    for item in items:
        try:
            yield msgspec.convert(item, shape)
        except msgspec.ValidationError as error:
            report(f"not in the shape of X's API: {error}")
