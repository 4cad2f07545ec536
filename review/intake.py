"""The pipeline's side of the queue: stores scored batches."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from itertools import chain
from typing import Any
from zlib import crc32

import msgspec
import numpy as np
from numpy.typing import NDArray
from redis import Redis

from connectors.batch import Batch
from connectors.post import Post
from models.verdict import CATEGORIES, EMOTIONS, Verdicts
from review import events
from review.figures import RunTotals
from review.layout import MOST_LETTERS, SCORE_BINS
from review.scripts import Scripts
from review.settings import read_settings

Scored = tuple[Batch, Verdicts]


class Intake:
    def __init__(self, redis: Redis) -> None:
        self._redis = redis

    def threshold(self, queue: str) -> float | None:
        """The moderators' threshold, if they have set one."""
        return read_settings(Scripts(self._redis, queue)).threshold

    def store(self, scored: Sequence[Scored]) -> None:
        """Queue the flagged posts and count them all. A batch that was stored before changes nothing."""
        groups: dict[tuple[str, str | None], dict[str, Scored]] = defaultdict(dict)
        for batch, verdicts in scored:
            groups[batch.queue, batch.run].setdefault(batch.id, (batch, verdicts))
        for (queue, run), batches in groups.items():
            scripts = Scripts(self._redis, queue)
            sample_rate = read_settings(scripts).sample_rate
            # Batches are summed in the hope that all are new. After a redelivery, they are summed again without it.
            while batches:
                request = _request(list(batches.values()), sample_rate, in_run=run is not None)
                known = scripts.run("store", set[str], batches=list(batches), run=run, **request)
                batches = {id: batch for id, batch in batches.items() if id not in known} if known else {}

    def totals(self, queue: str, run: str) -> RunTotals:
        scripts = Scripts(self._redis, queue)
        stored = scripts.redis.hgetall(scripts.keys.run + run)
        return msgspec.convert({name.decode(): int(count) for name, count in stored.items()}, RunTotals)


def _request(scored: list[Scored], sample_rate: float, in_run: bool) -> dict[str, Any]:
    def column(name: str) -> NDArray[Any]:
        return np.concatenate([getattr(verdicts, name) for _, verdicts in scored])

    posts = list(chain.from_iterable(batch.posts for batch, _ in scored))
    letters = [letter for batch, _ in scored for letter in batch.dead_letters]
    changes = [row for row, post in enumerate(posts) if post.kind != "post" or post.edit_of]
    deletions = [row for row in changes if posts[row].kind == "delete"]
    seen = np.ones(len(posts), bool)
    seen[deletions] = False
    flagged = column("flagged") & seen
    harmless = seen & ~flagged
    edits = [row for row in changes if harmless[row] and events.is_edit(posts[row])]
    confusion = _confusion(posts, flagged, harmless) if in_run else {}
    chosen = flagged | (harmless & _drawn(posts, sample_rate)) if sample_rate else flagged

    counts = {
        "seen": int(seen.sum()),
        "deleted": len(deletions),
        "dead_letters": len(letters),
        "unsupported_language": int((seen & ~column("language_supported")).sum()),
    }
    flow = {"seen": counts["seen"], "flagged": int(flagged.sum()), "dead_letters": len(letters)}
    bins = np.minimum(column("score")[seen] * SCORE_BINS + 1e-9, SCORE_BINS - 1).astype(np.intp)
    return {
        "flagged": _to_queue(scored, posts, np.flatnonzero(chosen), labelled_file=any(confusion.values())),
        "harmless_edits": [_safely(events.harmless_edit, posts[row]) for row in edits],
        "deletions": [_safely(events.deleted_key, posts[row]) for row in deletions],
        "letters": [events.letter(letter) for letter in letters[-MOST_LETTERS:]],
        "counts": counts | {"unflagged": int(harmless.sum())},
        "totals": counts | confusion | {"flagged": flow["flagged"]},
        "flow": flow | _tally(column("category")[flagged], CATEGORIES) | _tally(column("emotion")[seen], EMOTIONS),
        "scores": _tally(bins, range(SCORE_BINS)),
    }


def _to_queue(scored: list[Scored], posts: list[Post], rows: NDArray[Any], labelled_file: bool) -> list[events.Flagged]:
    starts = np.cumsum([0, *(len(batch.posts) for batch, _ in scored)])
    owners = np.searchsorted(starts, rows, side="right") - 1
    queued = []
    for row, owner, own_row in zip(rows.tolist(), owners.tolist(), (rows - starts[owners]).tolist(), strict=True):
        post = posts[row]
        verdict = scored[owner][1].verdict(own_row, post.id)
        queued.append(_safely(events.flagged, post, verdict, labelled_file or post.label is not None))
    return queued


def _safely[T](convert: Callable[..., T], post: Post, *arguments: object) -> T:
    try:
        msgspec.msgpack.encode(post)
    except UnicodeEncodeError:
        post = events.encodable(post)
    return convert(post, *arguments)


def _drawn(posts: list[Post], rate: float) -> NDArray[Any]:
    """By a checksum, so that a second replay draws the same posts. Reposts and edits would count a post twice."""
    limit = rate * 2**32
    return np.array(
        [
            crc32((post.id + post.text).encode(errors="replace")) < limit
            and not (post.repost_of or events.is_edit(post))
            for post in posts
        ],
        bool,
    )


def _confusion(posts: list[Post], flagged: NDArray[Any], harmless: NDArray[Any]) -> dict[str, int]:
    labels = [post.label for post in posts]
    if labels.count(None) == len(labels):
        return {}
    label = np.array(labels, float)  # NaN for none
    return {
        "true_positives": int((flagged & (label == 1)).sum()),
        "false_positives": int((flagged & (label == 0)).sum()),
        "false_negatives": int((harmless & (label == 1)).sum()),
        "true_negatives": int((harmless & (label == 0)).sum()),
    }


def _tally(indexes: NDArray[Any], names: Sequence[object]) -> dict[str, int]:
    return {str(name): count for name, count in zip(names, np.bincount(indexes).tolist(), strict=False) if count}
