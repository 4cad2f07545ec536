"""Remembers which posts a queue was sent, so that an edit gets through even if it no longer matches the filter.

One bit for each hash of an id, in a file of fixed size. A collision only lets a stranger's edit be scored.
"""

import mmap
from pathlib import Path
from zlib import crc32

BYTES = 16 * 2**20


class Passed:
    def __init__(self, path: Path) -> None:
        with path.open("a+b") as file:
            file.truncate(BYTES)
            self._bits = mmap.mmap(file.fileno(), BYTES)

    def add(self, id: str) -> None:
        byte, bit = _place(id)
        self._bits[byte] |= bit

    def __contains__(self, id: str) -> bool:
        byte, bit = _place(id)
        return bool(self._bits[byte] & bit)


def _place(id: str) -> tuple[int, int]:
    byte, bit = divmod(crc32(id.encode()) % (8 * BYTES), 8)
    return byte, 1 << bit
