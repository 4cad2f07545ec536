"""Removed text lingers in Redis's append-only file until the file is rewritten, which a small server never does."""

import time
from collections.abc import Callable

from redis import Redis, ResponseError

LONGEST_WAIT = 10.0


def compact(redis: Redis, go_on: Callable[[], bool] = lambda: True) -> bool:
    """Rewrite the file, and say whether that was seen through. It waits, since the embedded server ends with us."""
    try:
        if not redis.info("persistence")["aof_enabled"]:
            return True
        redis.bgrewriteaof()
    except ResponseError:  # one is under way, or the server is a managed one that forbids it
        return False
    deadline = time.monotonic() + LONGEST_WAIT
    while go_on() and time.monotonic() < deadline:
        state = redis.info("persistence")
        if not (state["aof_rewrite_in_progress"] or state["aof_rewrite_scheduled"]):
            return state["aof_last_bgrewrite_status"] == "ok"
        time.sleep(0.02)
    return False
