"""Bytes from a file or a pipe, unpacked and turned into UTF-8, a chunk at a time."""

import codecs
import logging
import os
import re
import select
import time
import zlib
from collections.abc import Iterator
from itertools import chain

from connectors.files.options import is_bomb
from connectors.files.reading import Reading

log = logging.getLogger(__name__)

CHUNK_BYTES = 256 << 10
GZIP = b"\x1f\x8b"
_ENCODINGS = ["utf_8", "utf_16", "cp1252"]  # in order of preference


class CutOff(Exception):
    """The stream ends too soon. The message follows the words "line 7"."""


class Source:
    """An open file or pipe. A chunk is whatever has arrived, so a slow pipe is not held back."""

    def __init__(self, descriptor: int) -> None:
        self._descriptor = descriptor
        self._poll = select.poll()
        self._poll.register(descriptor, select.POLLIN)
        self._ended = False
        self.position = 0
        # Once glibc has freed a buffer this large, it keeps smaller ones for reuse. Otherwise it hands each
        # chunk's memory back to the kernel, and faulting it in again is a fifth of the time to read a CSV.
        bytes(16 * CHUNK_BYTES)

    def __iter__(self) -> Iterator[bytes]:
        chunk = self._read(CHUNK_BYTES)
        # The format is told from the first chunk, so that one gets a whole line, and a moment to grow.
        while chunk and b"\n" not in chunk and (more := self._read(CHUNK_BYTES - len(chunk))):
            chunk += more
        deadline = time.monotonic() + 0.25
        while chunk:
            while self._is_ready_by(deadline) and (more := self._read(CHUNK_BYTES - len(chunk))):
                chunk += more
            yield chunk
            chunk, deadline = self._read(CHUNK_BYTES), 0

    def _read(self, size: int) -> bytes:
        if self._ended or not size:
            return b""
        chunk = os.read(self._descriptor, size)
        self._ended = not chunk
        self.position += len(chunk)
        return chunk

    def _is_ready_by(self, deadline: float) -> bool:
        return self._ended or bool(self._poll.poll(max(0, deadline - time.monotonic()) * 1000))


def peek(chunks: Iterator[bytes]) -> tuple[bytes, Iterator[bytes]]:
    head = next(filter(None, chunks), b"")
    return head, chain([head], chunks)


def unpacked(chunks: Iterator[bytes], reading: Reading) -> Iterator[bytes]:
    """The content of a gzip stream, of one member or several."""
    member = None
    packed_bytes = unpacked_bytes = 0
    for chunk in chunks:
        packed_bytes += len(chunk)
        while chunk := chunk if member else chunk.lstrip(b"\0"):  # tapes and some tools pad with zeros
            member = member or zlib.decompressobj(wbits=31)
            try:
                content = member.decompress(chunk, CHUNK_BYTES)
            except zlib.error:
                raise CutOff("is where the gzip data is damaged, so the rest is lost: fetch the file again") from None
            chunk = member.unused_data if member.eof else member.unconsumed_tail
            member = None if member.eof else member
            unpacked_bytes += len(content)
            if is_bomb(packed_bytes - len(chunk), unpacked_bytes):
                raise reading.error("unpacks to over 500 times its size: if you trust it, run gunzip on it first")
            yield content
    if member:
        raise CutOff("is where the gzip data is cut off, so the rest is lost: fetch the file again")


def as_utf8(chunks: Iterator[bytes], encoding: str | None, reading: Reading) -> Iterator[bytes]:
    """Bytes that the encoding cannot hold come out as invalid UTF-8, so that only their row is refused."""
    if encoding is None:
        for chunk in chunks:
            if not chunk.isascii():
                while b"\n" not in chunk[_first_sample(chunk).start() :] and len(chunk) < 2 * CHUNK_BYTES:
                    if not (more := next(chunks, b"")):
                        break
                    chunk += more
                yield from as_utf8(chain([chunk], chunks), _encoding_of(chunk, reading), reading)
                return
            yield chunk
    elif codecs.lookup(encoding).name == "utf-8":
        yield from chunks
    else:
        decoder = codecs.getincrementaldecoder(encoding)("upstander-mark")
        try:
            for chunk in chunks:
                yield decoder.decode(chunk).encode(errors="surrogatepass")
            yield decoder.decode(b"", final=True).encode(errors="surrogatepass")
        except UnicodeError as error:
            raise reading.error(f"cannot be read as {encoding} ({error}): name another with --encoding") from None


codecs.register_error("upstander-mark", lambda error: ("\udfff", error.end))


def _first_sample(chunk: bytes) -> re.Match[bytes]:
    """The start of the first line that is not ASCII, up to the end of a character."""
    found = re.search(rb"[\x80-\xff][^\n]{0,2000}[\x80-\xbf]{0,3}", chunk)
    assert found
    return found


def _encoding_of(chunk: bytes, reading: Reading) -> str:
    from charset_normalizer import from_bytes

    sample = _first_sample(chunk)[0]
    sample += b"\n" * (len(sample) % 2)  # UTF-16 comes in pairs
    # Emoji look like noise to the library, so it is asked which encodings fit, not which reads best.
    matches = from_bytes(sample, cp_isolation=_ENCODINGS, threshold=100, preemptive_behaviour=False)
    encoding = min((match.encoding for match in matches), key=_ENCODINGS.index, default="utf_8")
    if encoding == "cp1252":
        log.info("%s is not UTF-8, so it is read as Windows-1252; --encoding names another", reading.name)
    return encoding
