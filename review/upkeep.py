"""Work that falls due with time: retention, and the outbox. Any number of processes may do it at once."""

import logging
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from redis import Redis, RedisError

from review import webhooks
from review.compaction import compact
from review.errors import ReviewError
from review.layout import QUEUES
from review.records import Settings
from review.scripts import Scripts

log = logging.getLogger(__name__)

PAUSE = 2.0
SENDING_SECONDS = 5.0  # for one queue in one round, so that a long outbox does not hold the rest up


def upkeep(redis: Redis, go_on: Callable[[], bool] = lambda: True, *, send: bool = True) -> None:
    """One round: every queue's retention and, with `send`, its outbox."""
    for name in map(bytes.decode, redis.sscan_iter(QUEUES)):
        scripts = Scripts(redis, name)
        try:
            _expire(scripts, go_on)
            if send:
                _send(scripts, go_on)
        except ReviewError as error:  # a queue in another layout must not stop the others
            log.debug("%s", error)


def _expire(scripts: Scripts, go_on: Callable[[], bool]) -> None:
    """Remove the text that has outlived the queue's retention period."""
    undecided, more = 0, True
    while more and go_on():
        reply = scripts.run("expire", default_days=Settings().retention_days)
        undecided, more = undecided + reply["undecided"], reply["more"]
        if reply["stale_text"] and compact(scripts.redis, go_on):
            scripts.redis.hincrby(scripts.keys.counts, "stale_text", -reply["stale_text"])
    if undecided:
        log.warning(
            "Queue %s: posts that passed the retention period undecided: %d. The audit log names them.",
            scripts.queue,
            undecided,
        )


def _send(scripts: Scripts, go_on: Callable[[], bool]) -> None:
    deadline = time.monotonic() + SENDING_SECONDS
    webhooks.deliver(scripts, lambda: go_on() and time.monotonic() < deadline)


@contextmanager
def in_background(redis: Redis) -> Iterator[None]:
    """Run rounds in a thread while the block runs."""
    stop = threading.Event()

    def keep_up() -> None:
        while not stop.is_set():
            try:
                upkeep(redis, lambda: not stop.is_set())
            except RedisError as error:  # the main work reports an outage
                log.debug("Upkeep waits for Redis: %s", error)
            stop.wait(PAUSE)

    thread = threading.Thread(target=keep_up, name="upkeep", daemon=True)
    thread.start()
    try:
        yield
    finally:
        stop.set()
        thread.join(timeout=2)  # a webhook in flight stays in the outbox
