"""Turns scored posts into what store.lua takes. Nothing that a post holds may make that script fail."""

import re
from typing import Any

import msgspec
from msgspec import Struct

from connectors.batch import DeadLetter
from connectors.post import Post
from models.verdict import Verdict
from review.layout import account, fingerprint

MAX_TARGETS = 50
MAX_NAME_CHARS = 256
_KEY_BYTES = 200  # about what Redis spends on a small key
_LAST_TIME = 32_503_680_000  # the year 3000
_IDS = re.compile(r'"(?:id|edit_of|repost_of)"\s*:\s*"?([^\s",}]{1,300})')
_SOURCE = re.compile(r'"source"\s*:\s*"([^"]{1,64})"')
_to_json = msgspec.json.Encoder().encode


class Content(Struct, array_like=True, gc=False):
    """The part of a queued post that retention removes. Its order is part of the layout."""

    text: str
    evidence: tuple[tuple[int, int], ...]
    emotion: str
    stages: dict[str, float]
    language: str
    language_supported: bool
    model: str
    source: str
    via: str
    author: str | None
    targets: tuple[str, ...]
    conversation: str | None
    context: str | None
    link: str | None
    time: float | None
    edit_id: str | None


read_content = msgspec.json.Decoder(Content).decode


class _NewItem(Struct, omit_defaults=True, gc=False):
    score: float
    version: float
    digest: str
    category: str | None = None
    severity: str | None = None
    time: int | None = None
    author: str | None = None
    target: str | None = None
    urgent: bool = False
    sample: bool = False
    labelled: bool = False


class Flagged(Struct, omit_defaults=True, gc=False):
    """A post to queue: a flagged one, or one drawn as a sample."""

    id: str
    item: _NewItem
    content: str
    target_name: str | None = None
    alias: str | None = None
    repost: str | None = None
    look_up: bool = False


def flagged(post: Post, verdict: Verdict, labelled: bool) -> Flagged:
    time, edit = _time(post), is_edit(post)
    author = account(post.author) if post.author else None
    targets = post.targets[:MAX_TARGETS]
    target = next((name[:MAX_NAME_CHARS] for name in map(account, targets) if name and name != author), None)
    item = _NewItem(
        score=verdict.score,
        version=_version(post),
        digest=fingerprint(post.text),
        category=verdict.category,
        severity=verdict.severity,
        time=None if time is None else int(time),
        author=fingerprint(author) if author else None,
        target=fingerprint(target) if target else None,
        urgent=verdict.urgent,
        sample=not verdict.flagged,
        labelled=labelled,
    )
    content = Content(
        text=post.text,
        evidence=tuple(verdict.evidence),
        emotion=verdict.emotion,
        stages=verdict.stages,
        language=_encodable(verdict.language),
        language_supported=verdict.language_supported,
        model=verdict.model,
        source=post.source,
        via=post.via,
        author=post.author,
        targets=targets,
        conversation=post.conversation,
        context=post.context,
        link=post.link,
        time=time,
        edit_id=post.id if edit else None,
    )
    repost = fingerprint(post.id) if post.repost_of else None
    return Flagged(post.key, item, _to_json(content).decode(), target, _alias(post), repost, post.via == "x-api")


def harmless_edit(post: Post) -> dict[str, object]:
    return {"id": post.key, "version": _version(post), "alias": _alias(post)}


def deleted_key(post: Post) -> str:
    # Taking back a repost leaves the original standing.
    return msgspec.structs.replace(post, repost_of=None).key if post.repost_of else post.key


def letter(dead: DeadLetter) -> dict[str, object]:
    """With the keys of the posts that it seems to hold, so that their deletion can find it."""
    reason, payload, origin = map(_encodable, (dead.reason, dead.payload, dead.origin))
    sources = sorted(set(_SOURCE.findall(payload)))[:4] or ["x", "bluesky"]
    about = {Post(id=id, source=source).key for id in _IDS.findall(payload) for source in sources}
    size = len(payload.encode()) + _KEY_BYTES * (1 + len(about))
    return {"reason": reason, "origin": origin, "payload": payload, "about": sorted(about), "bytes": size}


def is_edit(post: Post) -> bool:
    return post.kind == "edit" or (post.edit_of is not None and post.edit_of != post.id)


def encodable(post: Post) -> Post:
    """The post with a question mark for each lone surrogate, which UTF-8 cannot hold."""
    return Post(*map(_encodable, msgspec.structs.astuple(post)))


def _encodable(value: Any) -> Any:
    if isinstance(value, tuple):
        return tuple(map(_encodable, value))
    return value.encode(errors="replace").decode() if isinstance(value, str) else value


def _time(post: Post) -> float | None:
    return post.time if post.time is not None and 0 <= post.time < _LAST_TIME else None


def _version(post: Post) -> float:
    if post.repost_of:
        return -1
    return 1 + (_time(post) or 0) if is_edit(post) else 0


def _alias(post: Post) -> str | None:
    own_id = post.source and post.edit_of and post.edit_of != post.id and not post.repost_of
    return Post(id=post.id, source=post.source).key if own_id else None
