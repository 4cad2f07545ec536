"""Opens Redis, and checks that it can be trusted with posts."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from redis import Redis, RedisError

from review.embedded import embedded_redis
from review.errors import ReviewError

# No retries in the client: a pull whose reply was lost must not run twice. Callers retry what is safe to repeat.
_OPTIONS = {"retry": None, "socket_connect_timeout": 5, "socket_timeout": 60}


@contextmanager
def connect(url: str | None, home: Path) -> Iterator[Redis]:
    """The server at `url`, or the embedded one. Its errors leave the block as a ReviewError."""
    with ExitStack() as stack:
        redis = _from_url(url) if url else _from_socket(stack.enter_context(embedded_redis(home)))
        try:
            with redis:
                redis.ping()
                yield redis
        except RedisError as error:
            # The URL can hold a password, so the message leaves it out.
            cause = str(error).rstrip(".")
            raise ReviewError(f"Redis failed ({cause}); check that it runs, and the --redis URL.") from error


def _from_socket(path: str) -> Redis:
    return Redis(unix_socket_path=path, **_OPTIONS)  # type: ignore[arg-type]


def _from_url(url: str) -> Redis:
    try:
        return Redis.from_url(url, **_OPTIONS)
    except ValueError:
        raise ReviewError("--redis is not a Redis URL; write it as redis://HOST:6379/0 or unix:///PATH.") from None


def risk_of_loss(redis: Redis) -> str | None:
    """How this server could lose what it has accepted, with the mend."""
    info = redis.info()  # managed servers refuse CONFIG
    if info.get("maxmemory") and info.get("maxmemory_policy") != "noeviction":
        return "Redis evicts keys when it is full, which loses posts; set `maxmemory-policy noeviction` on it"
    if not info.get("aof_enabled"):
        return "Redis keeps no append-only file, so a crash loses posts; set `appendonly yes` on it"
    return None
