"""Small state files that survive a crash."""

import os
from pathlib import Path
from typing import IO


def sync(file: IO[bytes]) -> None:
    file.flush()
    os.fsync(file.fileno())


def write_atomically(path: Path, content: bytes) -> None:
    """After a crash the file holds either the old content or the new."""
    draft = path.with_name(f"{path.name}.{os.getpid()}.draft")
    with draft.open("wb") as file:
        file.write(content)
        sync(file)
    draft.replace(path)
