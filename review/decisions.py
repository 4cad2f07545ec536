"""Deciding and undoing, for one post or many."""

import uuid
from collections.abc import Sequence
from typing import get_args

from msgspec import Struct

from models.verdict import CATEGORIES
from review.errors import Conflict, ReviewError
from review.records import Action, Item, Outcome
from review.refusals import Refusal, check_choice, check_lease, check_moderator, check_note
from review.scripts import Scripts
from review.views import Row, item_of

_BITE = 500  # posts a script, so that a huge case never holds Redis up


class Result(Struct):
    """A script's reply to a request to act on posts."""

    done: list[str] = []
    refused: list[tuple[str, Refusal]] = []
    row: Row | None = None

    def outcome(self) -> Outcome:
        return Outcome(self.done, {id: str(refusal.error(id)) for id, refusal in self.refused})

    def item(self) -> Item:
        if self.row is None:
            raise self.first_refusal()
        return item_of(self.row)

    def first_refusal(self) -> ReviewError:
        id, refusal = self.refused[0]
        return refusal.error(id)


def decide(
    scripts: Scripts,
    ids: Sequence[str],
    action: Action,
    moderator: str,
    note: str | None,
    category: str | None,
    **options: bool,
) -> Result:
    check_choice(action, get_args(Action), "a decision")
    check_choice(category or None, CATEGORIES, "a category")
    decision = {"moderator": check_moderator(moderator), "note": check_note(note), "category": category or None}
    return _in_bites(scripts, "decide", ids, action=action, token=uuid.uuid4().hex[:16], **decision, **options)


def undo(scripts: Scripts, moderator: str, id: str | None, lease: float | None, anyones: bool) -> Result:
    check_moderator(moderator)
    seconds = None if lease is None else check_lease(lease)
    token, ids = _latest(scripts, moderator) if id is None else (None, [id])
    seconds = seconds if len(ids) == 1 else None
    result = _in_bites(scripts, "undo", ids, moderator=moderator, token=token, seconds=seconds, anyones=anyones)
    if not result.done:
        raise result.first_refusal()
    return result


def _latest(scripts: Scripts, moderator: str) -> tuple[str, list[str]]:
    redis, keys = scripts.redis, scripts.keys
    for token in map(bytes.decode, redis.lrange(keys.undo + moderator, 0, -1)):
        if ids := [id.decode() for id in redis.sscan_iter(keys.decided_together + token, count=_BITE)]:
            return token, ids
    raise Conflict(f"{moderator} has no decision from the last day left to undo; name a post to undo an older one.")


def _in_bites(scripts: Scripts, script: str, ids: Sequence[str], **request: object) -> Result:
    ids, total = list(dict.fromkeys(ids)), Result()
    for start in range(0, len(ids), _BITE):
        result = scripts.run(script, Result, ids=ids[start : start + _BITE], **request)
        total.done += result.done
        total.refused += result.refused
        total.row = result.row
    return total
