"""Cuts a well-formed block of CSV into columns at once. Any other block is left to the row-by-row reader.

pyarrow's own CSV reader lets an unclosed quote swallow the rows below it, and gives no line numbers. The scan that
makes up for both also finds every field's bounds, so pyarrow only has to make the strings.
"""

from collections.abc import Mapping, Sequence

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from connectors.files.lines import Block
from connectors.files.table import Columns
from connectors.post import MAX_TEXT_CHARS

_QUOTE, _TAB, _LINE_FEED, _RETURN = b'"\t\n\r'

Bytes = NDArray[np.uint8]
Places = NDArray[np.intp]


def parse(
    block: Block, delimiter: str, width: int, positions: Mapping[str, int]
) -> tuple[Columns, Sequence[int], Block] | None:
    """The columns, the line of each row, and the lines of an unfinished row."""
    content = np.frombuffer(block.content, np.uint8)
    found = _separators(content, ord(delimiter))
    if found is None:
        return None
    separators, last_lines, doubled_quotes = found
    rows = len(last_lines)
    separators = separators[: rows * width]
    if not rows or len(separators) < rows * width or (content[separators[width - 1 :: width]] != _LINE_FEED).any():
        return None

    starts, ends = _bounds(content, separators, width)
    empty = starts[:, positions["text"]] == ends[:, positions["text"]]
    if (ends - starts).max() > MAX_TEXT_CHARS or (starts[empty] == ends[empty]).all(axis=1).any():
        return None
    try:
        cells = {at: _strings(block.content, starts[:, at], ends[:, at]) for at in set(positions.values())}
    except UnicodeDecodeError:
        return None
    has_quotes = np.zeros((rows + 1, width), bool)
    has_quotes.put(separators.searchsorted(doubled_quotes), True)
    for at, column in cells.items():
        for row in has_quotes[:rows, at].nonzero()[0].tolist():
            column[row] = column[row].replace('""', '"')

    first_lines = np.concatenate(([-1], last_lines[:-1])) + (block.lines.start + 1)
    rest = Block(block.content[separators[-1] + 1 :], block.lines[last_lines[-1] + 1 :])
    return {key: cells[at] for key, at in positions.items()}, first_lines.data, rest


def _separators(content: Bytes, delimiter: int) -> tuple[Places, Places, Places] | None:
    """Where fields end, which lines end a row, and where quotes are doubled."""
    places = ((content <= _RETURN) | (content == _QUOTE) | (content == delimiter)).nonzero()[0]
    marks = content.take(places)
    is_quote = marks == _QUOTE
    quotes = places.compress(is_quote)
    is_edge = np.zeros(256, bool)
    is_edge[[delimiter, _LINE_FEED, _RETURN]] = True
    if not is_edge[content[quotes - 1]].any():  # no field opens with a quote, so every quote is text
        is_quote[:], quotes = False, quotes[:0]
    is_edge[_QUOTE] = True
    opening, closing = quotes[::2], quotes[1::2]
    outside = ~np.logical_xor.accumulate(is_quote)
    if (
        not is_edge[content[opening - 1]].all()
        or not is_edge[content[closing + 1]].all()
        or (content[places.compress(outside & (marks == _RETURN)) + 1] != _LINE_FEED).any()
        or (delimiter == _TAB and (~outside & (marks == _TAB)).any())
    ):
        return None
    is_line_feed = marks == _LINE_FEED
    separators = places.compress(outside & (is_line_feed | (marks == delimiter)))
    return separators, outside.compress(is_line_feed).nonzero()[0], closing[content[closing + 1] == _QUOTE]


def _bounds(content: Bytes, separators: Places, width: int) -> tuple[Places, Places]:
    """Of each field, without its quotes and its line's end."""
    starts = np.concatenate(([0], separators[:-1] + 1))
    quoted = content.take(starts) == _QUOTE
    ends = separators - quoted
    ends[width - 1 :: width] -= content[separators[width - 1 :: width] - 1] == _RETURN
    return (starts + quoted).reshape(-1, width), ends.reshape(-1, width)


def _strings(content: bytes, starts: Places, ends: Places) -> list[str]:
    """A view of the block as an array in which every second value, the gap between two cells, is null."""
    offsets = np.empty(2 * len(starts), np.int32)
    offsets[::2], offsets[1::2] = starts, ends
    is_cell = b"\x55" * (len(starts) // 4 + 1)
    view = pa.StringArray.from_buffers(len(offsets) - 1, *map(pa.py_buffer, (offsets, content, is_cell)))
    return view.to_pylist()[::2]
