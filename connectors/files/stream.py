"""Bytes from a file or a pipe, unpacked and turned into UTF-8, a chunk at a time."""

import codecs
import logging
import os
import re
import select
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
        self.position = 0

    def __iter__(self) -> Iterator[bytes]:
        patience = 0.25  # for the first chunk, from which the shape is told
        while chunk := os.read(self._descriptor, CHUNK_BYTES):
            while len(chunk) < CHUNK_BYTES and self._ready(patience if b"\n" in chunk or not patience else None):
                if not (more := os.read(self._descriptor, CHUNK_BYTES - len(chunk))):
                    break
                chunk += more
            patience = 0
            self.position += len(chunk)
            yield chunk

    def _ready(self, timeout: float | None) -> bool:
        return bool(select.select([self._descriptor], [], [], timeout)[0])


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
