"""Runs the Lua files. Each gets the layout, then lua/lib, and takes and returns one MessagePack value."""

import re
from functools import cache
from hashlib import sha1
from pathlib import Path
from typing import Any

import msgspec
from redis import Redis
from redis.exceptions import NoScriptError, ResponseError

from connectors.batch import QUEUE_NAME
from review import layout
from review.errors import ReviewError

_FOLDER = Path(__file__).with_name("lua")
_LIBRARY = ("base", "line", "leases", "cases", "text", "order")


class Scripts:
    """One queue in one Redis."""

    def __init__(self, redis: Redis, queue: str) -> None:
        if not re.fullmatch(QUEUE_NAME, queue):
            raise ReviewError(f"{queue[:80]!r} is not a queue name; use up to 64 letters, digits, '_', '.' or '-'.")
        self.redis: Any = redis  # redis-py types each reply as perhaps awaitable
        self.queue = queue
        self.keys = layout.Keys(queue)

    def check_layout(self) -> None:
        """For reads that use no script. Every script checks the layout first."""
        self.run("show")

    def clear(self, start: bool) -> None:
        """Delete the queue, or without `start` finish a deletion that someone else began."""
        while self.run("clear", clears=True, start=start):
            start = False

    def run(self, script: str, returns: Any = Any, /, **request: object) -> Any:
        source, digest = _source(script)
        try:
            arguments = (1, self.keys.prefix, self.queue, msgspec.msgpack.encode(request))
        except UnicodeEncodeError:
            raise ReviewError("The request holds bytes that are not text; send it as UTF-8.") from None
        try:
            try:
                reply = self.redis.evalsha(digest, *arguments)
            except NoScriptError:
                reply = self.redis.eval(source, *arguments)
        except ResponseError as error:
            if str(error).startswith("CLEARING "):
                self.clear(start=False)
                return self.run(script, returns, **request)
            if not str(error).startswith("LAYOUT "):
                raise
            raise ReviewError(
                f"Queue {self.queue} is stored in layout {str(error).split()[1]} and this Upstander reads layout "
                f"{layout.VERSION}; use the version that wrote it, or another --queue."
            ) from None
        return msgspec.msgpack.decode(reply, type=returns)


@cache
def _source(script: str) -> tuple[str, str]:
    parts = [f"local {name} = {_literal(value)}" for name, value in vars(layout).items() if name.isupper()]
    keys = ", ".join(f"{name} = KEYS[1] .. '{suffix}'" for name, suffix in layout.key_names().items())
    parts.append(f"local key = {{{keys}}}")
    library = (*_LIBRARY, "events") if script == "store" else _LIBRARY
    parts += [(_FOLDER / "lib" / f"{name}.lua").read_text() for name in library]
    parts += ["local function main()", (_FOLDER / f"{script}.lua").read_text(), "end"]
    parts += ["local result = main()", "rank_cases()", "write_back()", "return cmsgpack.pack(result)"]
    source = "\n".join(parts)
    return source, sha1(source.encode(), usedforsecurity=False).hexdigest()


def _literal(value: object) -> str:
    if isinstance(value, dict):
        return "{" + ", ".join(f"[{name!r}] = {entry!r}" for name, entry in value.items()) + "}"
    if isinstance(value, tuple):
        return "{" + ", ".join(map(repr, value)) + "}"
    return repr(value)
