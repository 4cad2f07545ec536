"""The Kafka record: events as JSON Lines in the value; version, batch id, queue and run in the headers."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from datetime import UTC, datetime
from typing import Any

import msgspec

from connectors.batch import QUEUE_NAME, Batch, DeadLetter
from connectors.post import MAX_TEXT_CHARS, Post

VERSION = b"1"
MAX_RECORD_BYTES = 1_000_000  # just under a broker's default limit
PACKED_POSTS = 500
PACKED_BYTES = 256_000

_STAMP = re.compile(rb"[\w.:-]{1,128}")
_IDS = ("id", "author", "conversation", "repost_of", "edit_of")
_UNREADABLE = (ValueError, msgspec.DecodeError, RecursionError)
_encoder = msgspec.json.Encoder()
_decoder = msgspec.json.Decoder(Post)


def pack(posts: Sequence[Post]) -> Iterator[tuple[Sequence[Post], bytes]]:
    """Split posts into records' values. Only a value of one post can pass PACKED_BYTES."""
    for start in range(0, len(posts), PACKED_POSTS):
        part = posts[start : start + PACKED_POSTS]
        # Encoding a Post leaves an empty text out, and a reader requires the field.
        value = _encoder.encode_lines([post if post.text else msgspec.structs.asdict(post) for post in part])
        if len(value) <= PACKED_BYTES or len(part) == 1:
            yield part, value
        else:
            yield from pack(part[: len(part) // 2])
            yield from pack(part[len(part) // 2 :])


def headers_of(batch: Batch) -> list[tuple[str, bytes]]:
    stamps = {"batch": batch.id, "queue": batch.queue, "run": batch.run}
    return [("version", VERSION), *((name, value.encode()) for name, value in stamps.items() if value)]


def unpack(value: bytes | None, headers: Mapping[str, bytes | None], origin: str, default_queue: str) -> Batch:
    """Read any record. What cannot be read becomes the batch's dead letter.

    `origin` names the record's place in Kafka, and stands in for the ids that another program left out.
    """
    value = value or b""
    queue = (headers.get("queue") or default_queue.encode()).decode(errors="replace")
    if not re.fullmatch(QUEUE_NAME, queue):
        return _dead(f"{queue[:80]!r} is not a queue name", value, origin, default_queue)
    if reason := _refusal(value, headers):
        return _dead(reason, value, origin, queue)
    posts, dead_letters = _read_events(value, origin)
    batch_id, run = ((headers.get(name) or b"").decode() for name in ("batch", "run"))
    return Batch(batch_id or origin, queue, posts, run or None, dead_letters)


def read_event(fields: object, default_id: str) -> Post:
    """A Post from decoded JSON as other programs write it, with numbers for ids and RFC 3339 times.

    Raises a ValueError that names the cause.
    """
    if not isinstance(fields, dict):
        raise ValueError("an event must be a JSON object")
    event: dict[str, Any] = {name: value for name, value in fields.items() if value is not None}
    event |= {name: str(event[name]) for name in _IDS if type(event.get(name)) is int}
    if event.get("kind") == "delete":
        if not (event.get("id") and (event.get("source") or event.get("text"))):
            raise ValueError("a deletion needs the post's `id` and `source`")
    elif "text" not in event:
        raise ValueError("the event has no `text`")
    event["id"] = event.get("id") or default_id
    try:
        if isinstance(event.get("time"), str):
            time = msgspec.convert(event["time"], datetime, strict=False)
            event["time"] = time.replace(tzinfo=time.tzinfo or UTC).timestamp()
        post = msgspec.convert(event, Post, strict=False)
    except msgspec.ValidationError as error:
        raise ValueError(str(error)) from None
    if len(post.text) > MAX_TEXT_CHARS:
        raise ValueError(f"the text is longer than {MAX_TEXT_CHARS:,} characters")
    return post


def _refusal(value: bytes, headers: Mapping[str, bytes | None]) -> str | None:
    if (version := headers.get("version") or VERSION) != VERSION:
        return f"record version {version[:20].decode(errors='replace')} is unknown to this worker; upgrade it"
    for name in ("batch", "run"):
        if (stamp := headers.get(name)) and not _STAMP.fullmatch(stamp):
            return f"the {name} header must be at most 128 letters, digits, '_', '.', ':' or '-'"
    if len(value) > MAX_RECORD_BYTES:
        return f"the record is larger than {MAX_RECORD_BYTES:,} bytes"
    return None if value and not value.isspace() else "the record is empty"


def _read_events(value: bytes, origin: str) -> tuple[list[Post], list[DeadLetter]]:
    with suppress(*_UNREADABLE):
        posts = _decoder.decode_lines(value)
        if all(post.id and 0 < len(post.text) <= MAX_TEXT_CHARS for post in posts):
            return posts, []
    with suppress(*_UNREADABLE):  # one event may be spread over several lines
        return [read_event(msgspec.json.decode(value), f"{origin}.1")], []
    posts, broken, reason = [], [], ""
    for number, line in enumerate(value.split(b"\n"), 1):
        try:
            if line.strip():
                posts.append(read_event(msgspec.json.decode(line), f"{origin}.{number}"))
        except _UNREADABLE as error:
            broken.append(line)
            reason = reason or f"line {number}: {'nested too deeply' if isinstance(error, RecursionError) else error}"
    if len(broken) > 1:
        reason += f"; {len(broken):,} lines in all"
    return posts, [_letter(reason, b"\n".join(broken), origin)] if broken else []


def _dead(reason: str, value: bytes, origin: str, queue: str) -> Batch:
    return Batch(origin, queue, [], dead_letters=[_letter(reason, value, origin)])


def _letter(reason: str, payload: bytes, origin: str) -> DeadLetter:
    return DeadLetter(reason[:500], payload[:MAX_RECORD_BYTES].decode(errors="backslashreplace"), origin)
