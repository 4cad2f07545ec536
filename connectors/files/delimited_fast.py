"""Reads a block of CSV with pyarrow, once it is clear that the row-by-row reader would find the same rows."""

import re
from collections.abc import Mapping, Sequence

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray
from pyarrow import csv

from connectors.files.arrow import cells_of, is_sound
from connectors.files.lines import Block
from connectors.files.table import Columns

_QUOTE, _LINE_FEED, _RETURN = b'"\n\r'


def parse(
    block: Block, delimiter: str, width: int, positions: Mapping[str, int]
) -> tuple[Columns, Sequence[int], Block] | None:
    """The columns, the line of each row, and the lines of an unfinished row. None if anything is amiss."""
    content = np.frombuffer(block.content, np.uint8)
    line_ends = np.flatnonzero(content == _LINE_FEED)
    last_lines = _last_lines_of_rows(content, line_ends, ord(delimiter))
    if last_lines is None or not len(last_lines):
        return None
    rows, size = len(last_lines), int(line_ends[last_lines[-1]]) + 1
    if delimiter == "\t" and np.count_nonzero(content[:size] == ord("\t")) != rows * (width - 1):
        return None
    wanted = sorted({str(at) for at in positions.values()})
    try:
        table = csv.read_csv(
            pa.BufferReader(pa.py_buffer(block.content).slice(0, size)),
            csv.ReadOptions(use_threads=False, block_size=size + 1, column_names=list(map(str, range(width)))),
            csv.ParseOptions(delimiter=delimiter, newlines_in_values=True),
            csv.ConvertOptions(include_columns=wanted, column_types=dict.fromkeys(wanted, pa.string())),
        )
    except pa.ArrowInvalid:
        return None
    arrays = {key: table.column(str(at)).chunks for key, at in positions.items()}
    if table.num_rows != rows or len(arrays["text"]) != 1 or not is_sound(arrays["text"][0]):
        return None
    columns: Columns = {key: cells_of(chunks[0]) for key, chunks in arrays.items()}
    if not all(map(str.strip, columns["text"])) and _has_empty_row(block.content, delimiter):
        return None
    used = int(last_lines[-1]) + 1
    lines = block.lines[:used] if used == rows else (np.r_[0, last_lines[:-1] + 1] + block.lines.start).tolist()
    return columns, lines, Block(block.content[size:], block.lines[used:])


def _last_lines_of_rows(
    content: NDArray[np.uint8], line_ends: NDArray[np.intp], delimiter: int
) -> NDArray[np.intp] | None:
    """None if a quote is out of place, since pyarrow would let it swallow the rows below."""
    quotes = np.flatnonzero(content == _QUOTE)
    is_edge = np.zeros(256, bool)
    is_edge[[delimiter, _LINE_FEED, _RETURN]] = True
    if not is_edge[content[quotes - 1]].any():  # no field is quoted
        return np.arange(len(line_ends))
    is_edge[_QUOTE] = True
    if is_edge[content[quotes[::2] - 1]].all() and is_edge[content[quotes[1::2] + 1]].all():
        return np.flatnonzero(np.searchsorted(quotes, line_ends) % 2 == 0)
    return None


def _has_empty_row(content: bytes, delimiter: str) -> bool:
    return bool(re.search(rf'(?m)^(?:[^\S\n]|["{delimiter}])*+$(?!\Z)', content.decode(errors="replace")))
