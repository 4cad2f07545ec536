"""How far a replay has safely come, so that an interrupted one resumes."""

import fcntl
import hashlib
import os
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import msgspec

from connectors.durable import write_atomically

# A replay left for longer starts over, since Redis forgets a run's totals.
KEPT_SECONDS = 24 * 3600


class Place(msgspec.Struct, frozen=True):
    run: str = msgspec.field(default_factory=lambda: os.urandom(8).hex())
    position: int = 0  # events dealt with
    refused: int = 0  # those among them that were too large to send


class Bookmark:
    """With no path it remembers nothing."""

    def __init__(self, path: Path | None = None) -> None:
        self._path = path

    def load(self) -> Place:
        if self._path and self._path.exists() and time.time() - self._path.stat().st_mtime < KEPT_SECONDS:
            return msgspec.json.decode(self._path.read_bytes(), type=Place)
        return Place()

    def save(self, place: Place) -> None:
        if self._path:
            write_atomically(self._path, msgspec.json.encode(place))

    def remove(self) -> None:
        if self._path:
            self._path.unlink(missing_ok=True)


@contextmanager
def open_bookmark(folder: Path, files: Sequence[str], settings: object) -> Iterator[Bookmark]:
    """The bookmark of these files, unchanged, under these settings. A pipe has none, nor a second run at once."""
    paths = [Path(name).resolve() for name in files]
    if "-" in files or not all(path.is_file() for path in paths):
        yield Bookmark()
        return
    versions = [(str(path), path.stat().st_size, path.stat().st_mtime_ns) for path in paths]
    name = hashlib.sha256(repr((versions, settings)).encode()).hexdigest()[:24]
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    lock_path = folder / f"{name}.lock"
    with lock_path.open("a") as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            yield Bookmark()
            return
        try:
            yield Bookmark(folder / f"{name}.json")
        finally:
            lock_path.unlink()
