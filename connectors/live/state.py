"""Small files under the home folder that survive a kill or a power cut at any moment."""

import fcntl
from collections.abc import Iterator
from contextlib import contextmanager
from hashlib import blake2b
from pathlib import Path

import msgspec

from connectors.durable import write_atomically
from connectors.errors import ConnectorError

VERSION = 1


class _Versioned(msgspec.Struct):
    version: int
    state: msgspec.Raw


class StateFile[State]:
    def __init__(self, path: Path, shape: type[State]) -> None:
        self.path = path
        self._shape = shape

    def load(self) -> State | None:
        if not self.path.exists():
            return None
        try:
            stored = msgspec.json.decode(self.path.read_bytes(), type=_Versioned)
            if stored.version != VERSION:
                raise ConnectorError(f"{self.path} has version {stored.version}, which is unknown; upgrade Upstander.")
            return msgspec.json.decode(stored.state, type=self._shape)
        except msgspec.DecodeError as error:
            raise ConnectorError(f"{self.path} is damaged ({error}); delete it to start afresh.") from None

    def save(self, state: State) -> None:
        write_atomically(self.path, msgspec.json.encode({"version": VERSION, "state": state}))


def state_folder(home: Path) -> Path:
    home.mkdir(mode=0o700, parents=True, exist_ok=True)
    folder = home / "watch"
    folder.mkdir(mode=0o700, exist_ok=True)
    return folder


def fingerprint(*parts: object) -> str:
    """A file name for settings that may hold any character."""
    return blake2b(msgspec.json.encode(parts), digest_size=8).hexdigest()


@contextmanager
def claim(path: Path, refusal: str) -> Iterator[None]:
    """Keep other watchers away from a file. The system lets go when the process dies."""
    with path.with_suffix(".lock").open("a") as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise ConnectorError(refusal) from None
        yield
