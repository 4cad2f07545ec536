"""CSV and its kin, row by row. `delimited_fast` reads the blocks that hold no surprise."""

import csv
from collections.abc import Iterator
from itertools import accumulate, chain

from connectors.files.exports import table_for
from connectors.files.header import ONE_COLUMN, Header
from connectors.files.lines import Block, block_at, decode
from connectors.files.options import MAX_RECORD_BYTES
from connectors.files.reading import BrokenRow, Reading, Rows

MAX_QUOTED_BYTES = 1 << 20  # a quote that stays open for longer is never closed
_WORTH_PYARROW_BYTES = 200_000  # a smaller file is read before pyarrow is imported

csv.field_size_limit(2 * MAX_RECORD_BYTES)


def read_delimited(blocks: Iterator[Block], header: Header, reading: Reading) -> Iterator[Rows]:
    first = next(blocks)
    *above, content = first.content.split(b"\n", header.lines)
    gap = f"{header.delimiter} ".encode()  # some people type a space after each comma
    spaced = bool(above) and gap in above[-1] and content.partition(b"\n")[0].count(gap) >= len(header.names) - 1
    reader = _Reader(header, spaced, reading)
    rest = Block(b"", range(0))
    for block in chain([Block(content, first.lines[header.lines :])], blocks):
        if rest.content:
            block = Block(rest.content + block.content, range(rest.lines.start, block.lines.stop))
        rows, rest = reader.read(block, last=False)
        yield rows
    yield reader.read(rest, last=True)[0]


class _Reader:
    def __init__(self, header: Header, spaced: bool, reading: Reading) -> None:
        self._table = table_for(header.names, reading)
        self._reading = reading
        self._delimiter = header.delimiter
        self._spaced = spaced
        self._is_large = False
        self._width = len(header.names)
        self._named_width = max((at + 1 for at, name in enumerate(header.names) if name), default=self._width)

    def read(self, block: Block, last: bool) -> tuple[Rows, Block]:
        """The rows, and the lines of a row whose quote may yet be closed."""
        self._is_large |= len(block.content) >= _WORTH_PYARROW_BYTES
        if self._is_large and not self._spaced and not last:
            from connectors.files.delimited_fast import parse

            if parsed := parse(block, self._delimiter, self._width, self._table.positions):
                columns, lines, rest = parsed
                return self._table.rows(columns, lines, self._reading.number(len(lines)), sound=True), rest
        return self._row_by_row(block, last)

    def _row_by_row(self, block: Block, last: bool) -> tuple[Rows, Block]:
        raw = block.content.splitlines(keepends=True)
        texts = [line.decode(errors="surrogateescape") for line in raw]
        line_at = list(accumulate((line.endswith(b"\n") for line in raw), initial=block.lines.start))
        rows, lines, numbers = [], [], []
        at = searched = 0
        while at < len(texts):
            # Lines that one open quote has run through are not searched again, or time would be quadratic.
            fields, end = self._record(texts, at, len(texts) if at >= searched - 1 else at + 1)
            if fields is None and end > len(texts) and not last and sum(map(len, raw[at:])) < MAX_QUOTED_BYTES:
                break
            searched = max(searched, end)
            if fields is None or (end > at + 1 and not self._is_one_row(fields, texts[at:end])):
                fields, end = None, at + 1
            if fields is None or not self._is_empty(fields):
                number = self._reading.number(1)[0]
                try:
                    rows.append(self._checked(fields, raw[at] if end == at + 1 else b"".join(raw[at:end])))
                    lines.append(line_at[at])
                    numbers.append(number)
                except BrokenRow as reason:
                    self._reading.skip(line_at[at], str(reason))
            at = end
        return self._table.rows(self._table.transpose(rows), lines, numbers), block_at(line_at[at], b"".join(raw[at:]))

    def _record(self, texts: list[str], at: int, stop: int) -> tuple[list[str] | None, int]:
        """The fields of the row that starts here, and where it ends: past the last line if a quote is still open."""
        if '"' not in texts[at]:
            return self._split(texts[at]), at + 1
        lines = chain(map(texts.__getitem__, range(at, stop)), ['"?'])  # the last one is an error in any open quote
        reader = csv.reader(lines, delimiter=self._delimiter, skipinitialspace=self._spaced, strict=True)
        try:
            return next(reader), at + reader.line_num
        except csv.Error:
            return None, at + reader.line_num

    def _split(self, line: str) -> list[str]:
        fields = line.rstrip("\r\n").split(self._delimiter)
        return [field.lstrip(" ") for field in fields] if self._spaced else fields

    def _is_empty(self, fields: list[str]) -> bool:
        return not any(fields) or (len(fields) != self._width and not any(map(str.strip, fields)))

    def _fits(self, fields: list[str]) -> bool:
        return len(fields) == self._width or (
            len(fields) >= self._named_width and not any(map(str.strip, fields[self._width :]))
        )

    def _is_one_row(self, fields: list[str], lines: list[str]) -> bool:
        if not self._fits(fields):
            return not any(self._fits(self._split(line)) for line in lines[1:])
        # Many tab-separated files use no quoting: one post may open with a quote, and a later one end with one.
        return self._delimiter != "\t" or any(line.count("\t") != self._width - 1 for line in lines)

    def _checked(self, fields: list[str] | None, raw: bytes) -> list[str]:
        if fields is None:
            fields = self._with_stray_quotes(decode(raw))
        if not self._fits(fields):
            decode(raw)
            found = "1 field" if len(fields) == 1 else f"{len(fields)} fields"
            raise BrokenRow(f"has {found} where the header has {self._width}")
        fields += [""] * (self._width - len(fields))
        if not raw.isascii():
            for at in self._table.positions.values():
                decode(fields[at].encode(errors="surrogateescape"))
        return fields

    def _with_stray_quotes(self, line: str) -> list[str]:
        """The fields of a line whose quotes are part of its text."""
        if self._delimiter not in ("\t", ONE_COLUMN) and line.count('"') % 2:
            raise BrokenRow("has a quote that is never closed")
        return self._split(line)
