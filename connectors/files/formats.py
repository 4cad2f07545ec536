"""Tells a file's format from its first bytes, and starts the reader for it."""

import codecs
import re
from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from tempfile import TemporaryFile
from typing import BinaryIO

from connectors.files import stream
from connectors.files.delimited import read_delimited
from connectors.files.header import find_header
from connectors.files.json_records import JsonReader
from connectors.files.json_values import json_values
from connectors.files.lines import blocks
from connectors.files.plain import read_plain
from connectors.files.reading import Reading, Rows

_ZIP, _PARQUET = b"PK\x03\x04", b"PAR1\x15"
_OTHER_KINDS = {
    rb"\xd0\xcf\x11\xe0": "an old or password-protected Office file: save it as xlsx or CSV",
    rb"%PDF-|\{\\rtf": "a document: save its posts as CSV or plain text",
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a": "a picture, not a file of posts",
    rb"BZh\d1AY|\xfd7zXZ|\x28\xb5\x2f\xfd|7z\xbc\xaf|Rar!\x1a|\x1f\x8b|(?s:.{257})ustar": "an archive: unpack it first",
    rb"SQLite format 3": "a database: export its posts as CSV",
    rb"(?i:\s*<(!doctype|html|\?xml))": "HTML or XML: export its posts as CSV or JSON",
}
_PREAMBLE = rb"(?:\s*(?://|```)[^\n]*\n)*+"  # a comment, or a code fence copied with the JSON
_JSON_ARRAY = re.compile(_PREAMBLE + rb'\s*(window\.YTD\.[\w.]+\s*=\s*\[|\[\s*([\[{"]|\]\s*$|null|$))')
_JSON_OBJECT = re.compile(rb'\s*\{\s*["}]')
_INDENTED_OBJECT = re.compile(_PREAMBLE + rb'\s*+\{(?:[^\S\n]*+\n\s*+"|[^\n]*[\[{,]\r?\n(?:[ \t]+\S|"))')


def read_rows(file: BinaryIO, source: stream.Source, path: Path | None, reading: Reading) -> Iterator[Rows]:
    head, chunks = stream.peek(iter(source))
    in_place = path is not None and file.seekable()
    if head.startswith(stream.GZIP):
        head, chunks = stream.peek(stream.unpacked(chunks, reading))
        in_place = False
    if not head.startswith((_ZIP, _PARQUET)):
        yield from _read_text(head, chunks, path, reading)
    elif in_place:
        yield from _read_binary(head, file, reading)
    else:
        with TemporaryFile() as copy:  # both formats keep their index at the end
            copy.writelines(chunks)
            yield from _read_binary(head, copy, reading)


def _read_binary(head: bytes, file: BinaryIO, reading: Reading) -> Iterator[Rows]:
    if head.startswith(_ZIP):
        from connectors.files.workbook import read_workbook

        return read_workbook(file, reading)
    from connectors.files.parquet import read_parquet

    return read_parquet(file, reading)


def _read_text(head: bytes, chunks: Iterator[bytes], path: Path | None, reading: Reading) -> Iterator[Rows]:
    options = reading.options
    for signature, kind in _OTHER_KINDS.items():
        if re.match(signature, head) and not options.format:
            raise reading.error(f"is {kind}")
    is_json = not options.format and (_JSON_ARRAY.match(head) or _JSON_OBJECT.match(head))
    head, chunks = stream.peek(stream.as_utf8(chunks, options.encoding or ("utf-8" if is_json else None), reading))
    if head.count(b"\0", 0, 4096) > max(4, len(head[:4096]) // 50) or _is_noise(head[:4096]):
        raise reading.error("is not text, Parquet or xlsx: if it is text, name its encoding with --encoding")
    next(chunks)
    head = head.removeprefix(codecs.BOM_UTF8)
    chunks = chain([head], chunks)
    if b"\r" in head and b"\n" not in head:  # as Excel for Mac writes CSV
        head, chunks = stream.peek(chunk.replace(b"\r", b"\n") for chunk in chunks)

    if not options.format and (_JSON_ARRAY.match(head) or _INDENTED_OBJECT.match(head)):
        yield from chain.from_iterable(map(JsonReader(reading, path).read, json_values(chunks, reading)))
        return
    lines = blocks(chunks, reading)
    if (first := next(lines, None)) is None:
        return
    lines = chain([first], lines)
    suffixes = {suffix.lower() for suffix in path.suffixes[-2:]} if path else set()
    if not options.format and (_is_json_lines(first.content) or suffixes & {".json", ".jsonl", ".ndjson"}):
        yield from JsonReader(reading, path).read_lines(lines)
    elif options.format != "text" and (
        header := find_header(first.content, bool(suffixes & {".csv", ".tsv"}), reading)
    ):
        yield from read_delimited(lines, header, reading)
    else:
        yield from read_plain(lines, reading)


def _is_noise(head: bytes) -> bool:
    """A tenth of random bytes are control characters."""
    return len(re.findall(rb"[\x01-\x06\x0e-\x1a\x1c-\x1e]", head)) > max(8, len(head) // 25)


def _is_json_lines(head: bytes) -> bool:
    """The first line may be the broken one."""
    objects = [bool(_JSON_OBJECT.match(line)) for line in head.split(b"\n", 20)[:-1] if line.strip()]
    return bool(objects) and (objects[0] or 2 * sum(objects) >= len(objects))
