"""Puts posts with chosen scores into a queue, with no model."""

import uuid

from connectors.batch import Batch
from connectors.post import Post
from review.intake import Intake
from tests.models.verdicts import verdicts_from

HOUR = 3600
DAY = 24 * HOUR
NOON = 1_750_000_000
INSTANT = 1e-6  # a lease that has ended by the next request


def post(id, text=None, target=None, **fields):
    """Its key is "x:" and its id."""
    return Post(text or f"attack {id}", str(id), source="x", targets=(target,) if target else (), **fields)


def deletion(id, **fields):
    return Post(id=str(id), source="x", kind="delete", **fields)


def edit(of, id, text, time=None):
    return post(id, text, kind="edit", edit_of=str(of), time=time)


def scored(posts, score=0.9, id=None, queue="default", run=None, dead_letters=(), **verdict):
    scores = score if isinstance(score, list) else [score] * len(posts)
    return Batch(id or uuid.uuid4().hex, queue, posts, run, dead_letters), verdicts_from(scores, **verdict)


def store(redis, *posts, **options):
    Intake(redis).store([scored(posts, **options)])


def ids(items):
    return [item.id for item in items]


def everything_in(redis):
    """Every key and value, as one string."""
    readers = {
        b"string": redis.get,
        b"hash": redis.hgetall,
        b"set": redis.smembers,
        b"list": lambda key: redis.lrange(key, 0, -1),
        b"zset": lambda key: redis.zrange(key, 0, -1),
        b"stream": redis.xrange,
    }
    return repr([(key, readers[redis.type(key)](key)) for key in sorted(redis.keys())])
