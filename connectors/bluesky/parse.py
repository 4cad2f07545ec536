"""Turns Jetstream events into posts. An account is its DID, and a post's id is its at:// address."""

from typing import Any

import msgspec

from connectors.post import Post

SOURCE = "bluesky"
COLLECTION = "app.bsky.feed.post"


class _Commit(msgspec.Struct, gc=False):
    operation: str
    collection: str
    rkey: str
    record: dict[str, Any] | None = None


class Event(msgspec.Struct, gc=False):
    """What Jetstream itself wrote. The record inside is whatever its author's app sent."""

    did: str
    time_us: int
    commit: _Commit | None = None

    @property
    def languages(self) -> list[str]:
        """Every language that a readable post declares. A Post keeps the first."""
        return (self.commit and self.commit.record and self.commit.record.get("langs")) or []


class _Reference(msgspec.Struct, gc=False):
    uri: str


class _Reply(msgspec.Struct, gc=False):
    parent: _Reference
    root: _Reference


class _Feature(msgspec.Struct, gc=False):
    did: str | None = None  # only a mention has one


class _Facet(msgspec.Struct, gc=False):
    features: list[_Feature] = []


class _Record(msgspec.Struct, gc=False):
    text: str
    langs: list[str] | None = None
    reply: _Reply | None = None
    facets: list[_Facet] | None = None


def post_in(payload: dict[str, Any]) -> Post | None:
    """The post, edit or deletion in a decoded event, or None for a like, a follow and the rest.

    Raises msgspec.ValidationError if it is not in Jetstream's shape.
    """
    return post_of(msgspec.convert(payload, Event))


def post_of(event: Event) -> Post | None:
    commit = event.commit
    if commit is None or commit.collection != COLLECTION:
        return None
    id = f"at://{event.did}/{COLLECTION}/{commit.rkey}"
    time = event.time_us / 1e6  # `createdAt` is whatever the author claims, and an edit keeps it
    if commit.operation == "delete":
        return Post(id=id, source=SOURCE, time=time, kind="delete")

    record = msgspec.convert(commit.record, _Record)
    accounts = [feature.did for facet in record.facets or () for feature in facet.features]
    if record.reply:
        accounts.insert(0, record.reply.parent.uri.removeprefix("at://").partition("/")[0])
    edited = commit.operation == "update"
    return Post(
        text=record.text,
        id=id,
        source=SOURCE,
        author=event.did,
        targets=tuple(did for did in dict.fromkeys(accounts) if did and did != event.did),
        conversation=record.reply.root.uri if record.reply else id,
        time=time,
        language=primary_language(record.langs[0]) if record.langs else None,
        link=f"https://bsky.app/profile/{event.did}/post/{commit.rkey}",
        edit_of=id if edited else None,
        kind="edit" if edited else "post",
    )


def primary_language(tag: str) -> str:
    """The language without its region: pt for pt-BR."""
    return tag.partition("-")[0].lower()
