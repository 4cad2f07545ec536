"""Reads JSON records: flat ones as the rows of a table, the others by their shape."""

import json
from collections.abc import Iterable, Iterator
from functools import lru_cache, partial
from itertools import groupby
from operator import attrgetter
from pathlib import Path
from typing import Annotated, Any

import msgspec

from connectors.files import cells
from connectors.files.archive import Archive
from connectors.files.columns import find_column, find_columns, is_needed
from connectors.files.json_values import Record
from connectors.files.lines import Block, decode
from connectors.files.reading import BrokenRow, Reading, Rows
from connectors.files.shapes import posts_of, unwrapped
from connectors.files.table import Columns, Table, assign
from connectors.post import MAX_TEXT_CHARS, Post

_TOO_DEEP = "is nested deeper than the limit of about 20,000 levels"  # what the usual 8 MB of stack holds
_DECODER = msgspec.json.Decoder()


class _Found(msgspec.Struct):
    """One record: the cells of a flat one by field, or the posts of any other and its label."""

    line: int
    number: int
    cells: dict[str, Any]
    posts: list[Post] | None = None


class _FlatLines:
    """Decodes a whole block at once, if no line has a key or a type that the model record lacks."""

    def __init__(self, keys: tuple[str, ...], key_of: dict[str, str], required: set[str]) -> None:
        self.keys = keys
        types = {key_of["text"]: Annotated[str, msgspec.Meta(max_length=MAX_TEXT_CHARS)]}
        names = {key: f"key{at}" for at, key in enumerate(keys)} | {key_of["text"]: "text"}
        fields: list[Any] = [
            (names[key], types.get(key, Any), msgspec.NODEFAULT if key in required else None) for key in keys
        ]
        rename = {name: key for key, name in names.items()}
        row = msgspec.defstruct("Row", fields, rename=rename, kw_only=True, forbid_unknown_fields=True, gc=False)
        self._decoder: msgspec.json.Decoder[Any] = msgspec.json.Decoder(row)
        self._getters = {field: attrgetter(names[key]) for field, key in key_of.items() if field != "text"}

    def columns(self, block: Block) -> Columns | None:
        try:
            rows = self._decoder.decode_lines(block.content)
        except ValueError, RecursionError:
            return None
        if len(rows) != len(block.lines):
            return None
        columns: Columns = {field: list(map(getter, rows)) for field, getter in self._getters.items()}
        columns["text"] = [row.text for row in rows]  # twice as fast as a getter
        return columns


class JsonReader:
    def __init__(self, reading: Reading, path: Path | None) -> None:
        self._reading = reading
        self._archive = Archive(path, reading)
        self._table = Table({}, reading)
        self._flat_lines: _FlatLines | None = None
        self._key_of = lru_cache(1000)(self._find_keys)
        self._label_key = lru_cache(1000)(self._find_label_key)

    def read_lines(self, blocks: Iterator[Block]) -> Iterator[Rows]:
        for block in blocks:
            if block.lines.start == 1:
                self._learn_from(block.content[: block.content.index(b"\n")])
            if self._flat_lines and (columns := self._flat_lines.columns(block)):
                yield self._table.rows(columns, block.lines, self._reading.number(len(block.lines)), sound=True)
            else:
                yield from self.read(zip(block.lines, block.content.split(b"\n"), strict=False))

    def read(self, records: Iterable[Record]) -> Iterator[Rows]:
        found = [each for line, content in records if content.strip() for each in self._found_in(line, content)]
        for is_flat, run in groupby(found, lambda each: each.posts is None):
            yield (self._flat_rows if is_flat else self._shaped_rows)(list(run))

    def _learn_from(self, first_line: bytes) -> None:
        """Spare the first block the slow path. Whatever is wrong with the line is reported there."""
        try:
            for record in _values(first_line):
                if isinstance(record, dict) and self._posts_of(record, lambda reason: None) is None:
                    self._key_of(tuple(record))
        except BrokenRow:
            pass

    def _found_in(self, line: int, content: bytes) -> Iterator[_Found]:
        try:
            records = [record for value in _values(content) for record in unwrapped(value)]
        except BrokenRow as reason:
            records = []
            self._reading.number(1)
            self._reading.skip(line, str(reason))
        for record in records:
            number = self._reading.number(1)[0]
            try:
                yield self._read_record(record, line, number)
            except BrokenRow as reason:
                self._reading.skip(line, str(reason))

    def _read_record(self, record: object, line: int, number: int) -> _Found:
        if not isinstance(record, dict):
            raise BrokenRow('is not a JSON object such as {"text": "..."}')
        posts = self._posts_of(record, partial(self._reading.skip, line))
        if posts is not None:
            label_key = self._label_key(tuple(record))
            return _Found(line, number, {"label": record[label_key]} if label_key else {}, posts)
        if "text" not in record and _is_saved_event(record):
            record["text"] = ""
        return _Found(line, number, {field: record[key] for field, key in self._key_of(tuple(record)).items()})

    def _posts_of(self, record: dict[str, Any], report: Any) -> list[Post] | None:
        chosen = self._reading.options.columns.get("text", "text")
        return None if chosen != "text" and chosen in record else posts_of(record, self._archive, report)

    def _find_keys(self, keys: tuple[str, ...]) -> dict[str, str]:
        key_of = {field: keys[at] for field, at in find_columns(keys, self._reading).items()}
        widest = len(self._flat_lines.keys) if self._flat_lines else 0
        if widest < len(keys) <= 200 and all(key.isprintable() and not {"\\", '"'} & set(key) for key in keys):
            required = {key_of[field] for field in ("text", *self._reading.options.columns) if field in key_of}
            self._flat_lines = _FlatLines(keys, key_of, required)
        return key_of

    def _find_label_key(self, keys: tuple[str, ...]) -> str | None:
        at = find_column("label", keys, self._reading) if is_needed("label", self._reading) else None
        return None if at is None else keys[at]

    def _flat_rows(self, run: list[_Found]) -> Rows:
        fields = {field for each in run for field in each.cells}
        columns: Columns = {field: [each.cells.get(field) for each in run] for field in fields}
        return self._table.rows(columns, [each.line for each in run], [each.number for each in run])

    def _shaped_rows(self, run: list[_Found]) -> Rows:
        posts, lines, labels = [], [], []
        for each in run:
            for post in each.posts or ():
                try:
                    cells.text(post.text)
                except BrokenRow as reason:
                    self._reading.skip(each.line, str(reason))
                    continue
                posts.append(post if post.id else msgspec.structs.replace(post, id=str(each.number), source=""))
                lines.append(each.line)
                labels.append(each.cells.get("label"))
        if not any(each.cells for each in run):
            return Rows(posts)
        assign(posts, "label", self._table.labels.read(labels, lines))
        return Rows(posts, labels)


def _is_saved_event(record: dict[str, Any]) -> bool:
    """A Post leaves out an empty text when it is written."""
    named = record.get("kind") in ("edit", "delete") or cells.source(record.get("source"))
    return bool(named) and "id" in record and all(key in Post.__struct_fields__ for key in record)


def _values(content: bytes) -> list[Any]:
    try:
        try:
            return _DECODER.decode_lines(content)
        except ValueError:
            # Python and pandas write NaN for an empty cell, which is not JSON.
            return [_DECODER.decode(msgspec.json.encode(json.loads(decode(content))))]
    except RecursionError:
        raise BrokenRow(_TOO_DEEP) from None
    except UnicodeEncodeError:
        raise BrokenRow("holds half of a character (a lone surrogate)") from None
    except json.JSONDecodeError as error:
        raise BrokenRow(f"is not valid JSON: {error.msg.removesuffix(' at')} at character {error.pos + 1}") from None
    except ValueError, OverflowError:
        raise BrokenRow("holds a number that is too long") from None
