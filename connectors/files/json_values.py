"""Cuts JSON that is not one record a line into records: an array's elements, or indented objects."""

import re
from collections.abc import Iterator

from connectors.files.lines import OVERLONG
from connectors.files.options import MAX_RECORD_BYTES
from connectors.files.reading import Reading
from connectors.files.stream import CutOff

Record = tuple[int, bytes]  # its first line, and its JSON

# A line break ends a string too, so that one lost quote does not turn the rest of the file inside out.
_STRING = rb'"(?:[^"\\\n]++|\\.)*+["\n]'
_BETWEEN_BRACKETS = rb'(?:[^"\[\]{}]++|' + _STRING + rb")*+"
_DIRECTION = {b"{": 1, b"[": 1, b"}": -1, b"]": -1}
_UP_TO_A_BRACKET = re.compile(_BETWEEN_BRACKETS + rb'(\[+|\]+|[{}"]|\Z)', re.DOTALL)


def json_values(chunks: Iterator[bytes], reading: Reading) -> Iterator[list[Record]]:
    splitter = _Splitter()
    try:
        yield from map(splitter.feed, chunks)
    except CutOff as reason:
        reading.skip(splitter.line, str(reason))
        return
    if splitter.depth:
        reading.skip(splitter.first_line, "opens a JSON value that is never closed, so the rest is lost")
    elif splitter.arrays:
        reading.skip(splitter.line, "is where the JSON array is cut off")


class _Splitter:
    """Follows brackets only. Each record is then decoded alone, so a broken one spoils no other."""

    def __init__(self) -> None:
        self.line = self.first_line = 1
        self.depth = 0  # inside the current record
        self.arrays = 0  # around it
        self._pieces: list[bytes] = []
        self._size = 0
        self._open_string = b""  # put before the next chunk, to resume inside a string or an escape

    def feed(self, chunk: bytes) -> list[Record]:
        records = []
        start = counted = len(self._open_string)
        chunk, self._open_string = self._open_string + chunk, b""
        for found in _UP_TO_A_BRACKET.finditer(chunk):
            bracket = found[1]
            deeper = len(bracket) * _DIRECTION.get(bracket[:1], 0)
            if self.depth:
                self.depth = max(0, self.depth + deeper)
                if not self.depth:
                    self._keep(chunk[start : found.end()])
                    records.append((self.first_line, b"".join(self._pieces)))
            else:
                self.line += chunk.count(b"\n", counted, found.end())
                counted = found.end()
                if self.arrays and found[0].strip(b"[]{, \t\r\n"):
                    records.append((self.line, b"null"))  # stands for whatever is there, which is no object
                if bracket == b"{":
                    start, self.first_line, self.depth, self._pieces, self._size = found.start(1), self.line, 1, [], 0
                elif bracket != b"}":
                    self.arrays = max(0, self.arrays + deeper)
            if bracket == b'"':
                self._open_string = b'"' + b"\\" * ((len(chunk) - len(chunk.rstrip(b"\\"))) % 2)
                break
        self.line += chunk.count(b"\n", counted)
        if self.depth:
            self._keep(chunk[start:])
        return records

    def _keep(self, piece: bytes) -> None:
        self._size += len(piece)
        if self._size > MAX_RECORD_BYTES:
            self._pieces = [OVERLONG]
        else:
            self._pieces.append(piece)
