"""Scoring texts, and taking posts into the pipeline."""

import asyncio
from collections.abc import AsyncIterator
from hashlib import blake2b
from typing import Annotated, Any

import msgspec
from fastapi import Depends, HTTPException, Request
from pydantic import Field, model_validator

from connectors.post import MAX_TEXT_CHARS, Post
from connectors.record import MAX_RECORD_BYTES, read_event
from models.verdict import Verdict
from review.web.api.routing import UNREADABLE, Router, not_json
from review.web.inputs import Input
from review.web.services import AllServices

MAX_POSTS = 10_000
TURN_SECONDS = 60

Text = Annotated[str, Field(max_length=MAX_TEXT_CHARS)]

router = Router("Posts")


class Texts(Input):
    text: Text | None = None
    texts: list[Text] | None = Field(None, max_length=MAX_POSTS, fail_fast=True)
    language: str | None = Field(None, max_length=35, description="The texts' language, if you know it.")

    @model_validator(mode="after")
    def _one_or_many(self) -> Texts:
        if (self.text is None) == (self.texts is None):
            raise ValueError("give either `text` or `texts`")
        return self


class Accepted(msgspec.Struct):
    accepted: int
    ids: list[str]  # what each post is called if it is queued


@router.post("/score")
def score(services: AllServices, body: Texts) -> Verdict | list[Verdict]:
    """Return a verdict for `text`, or a list of them for `texts`, at this queue's threshold. Nothing is stored."""
    texts = [body.text] if body.text is not None else body.texts or []
    verdicts = services.score(texts, body.language)
    listed = [verdicts.verdict(row, str(row + 1)) for row in range(len(texts))]
    return listed if body.text is None else listed[0]


async def _body_in_turn(request: Request) -> AsyncIterator[bytes]:
    """A sink serves one thread at a time. Waiting here takes no thread, so a stalled broker stalls no page."""
    body = await request.body()
    turn = request.app.state.services.ingest_turn
    try:
        await asyncio.wait_for(turn.acquire(), TURN_SECONDS)
    except TimeoutError:
        raise HTTPException(503, "Earlier posts are still waiting for Kafka or Redis; send these again soon.") from None
    try:
        yield body
    finally:
        turn.release()


@router.post("/posts", status_code=202)
def ingest(services: AllServices, body: Annotated[bytes, Depends(_body_in_turn, scope="function")]) -> Accepted:
    """Take one post, a list of posts, or JSON Lines. The answer comes once Kafka or Redis has them all.

    If one post cannot be read, none is taken. Sending a request again queues nothing twice.
    """
    events = _events(body)
    if len(events) > MAX_POSTS:
        raise HTTPException(413, f"There are more than {MAX_POSTS:,} posts in the request; send fewer at a time.")
    posts = [_post(event, number) for number, event in enumerate(events, 1)]
    services.ingest(posts)
    return Accepted(len(posts), [post.key for post in posts])


def _events(body: bytes) -> list[Any]:
    try:
        values = msgspec.json.Decoder().decode_lines(body)  # one value may span several lines
    except UNREADABLE as error:
        raise not_json(error) from None
    if not values:
        raise HTTPException(400, 'The body is empty; send a post such as {"text": "..."}.')
    return values[0] if len(values) == 1 and isinstance(values[0], list) else values


def _post(event: Any, number: int) -> Post:
    try:
        encoded = msgspec.json.encode(event, order="sorted")
        if len(encoded) >= MAX_RECORD_BYTES:
            raise ValueError(f"it is larger than {MAX_RECORD_BYTES:,} bytes")
        # An id made from the content is the same when the sender tries again.
        return read_event(event, blake2b(encoded, digest_size=8).hexdigest())
    except UNREADABLE as error:
        raise HTTPException(422, f"Post {number} cannot be read ({error}), so none was taken; mend it.") from None
