"""Cuts a stream into blocks of whole lines, and never holds a line that is too long."""

from collections.abc import Iterator

import msgspec

from connectors.files.options import MAX_RECORD_BYTES, TOO_LONG
from connectors.files.reading import BrokenRow, Reading
from connectors.files.stream import CutOff

OVERLONG = b"\xff overlong \xff"  # stands for a line that was dropped; no decoder accepts it
UNDECODABLE = "has bytes that do not fit the file's encoding: name the right one with --encoding"


class Block(msgspec.Struct):
    content: bytes  # ends with a line feed
    lines: range


def block_at(line: int, content: bytes) -> Block:
    # Five times as fast as `count`.
    return Block(content, range(line, line + len(content) - len(content.replace(b"\n", b""))))


def blocks(chunks: Iterator[bytes], reading: Reading) -> Iterator[Block]:
    line = 1
    unfinished: list[bytes | memoryview] = []
    size = 0
    try:
        for chunk in chunks:
            first_end, last_end = chunk.find(b"\n"), chunk.rfind(b"\n") + 1
            size += first_end if last_end else len(chunk)
            overlong = size > MAX_RECORD_BYTES
            if overlong:
                unfinished = [OVERLONG]
            if last_end:
                unfinished.append(memoryview(chunk)[first_end if overlong else 0 : last_end])
                block = block_at(line, b"".join(unfinished))
                line, unfinished, size = block.lines.stop, [chunk[last_end:]], len(chunk) - last_end
                yield block
            elif not overlong:
                unfinished.append(chunk)
    except CutOff as reason:
        reading.skip(line, str(reason))
        return
    if size:
        yield block_at(line, b"".join([*unfinished, b"\n"]))


def decode(line: bytes) -> str:
    try:
        return line.decode()
    except UnicodeDecodeError:
        raise BrokenRow(TOO_LONG if OVERLONG in line else UNDECODABLE) from None
