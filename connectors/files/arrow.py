"""From pyarrow's columns to Python's values."""

from typing import Any

import numpy as np
import pyarrow as pa

from connectors.post import MAX_TEXT_CHARS


def is_sound(texts: pa.Array) -> bool:
    """Whether every cell is a string within the limit, told without looking at any."""
    if texts.type not in (pa.string(), pa.large_string()) or texts.null_count or not len(texts):
        return False
    starts = np.frombuffer(texts.buffers()[1], np.int32 if texts.type == pa.string() else np.int64)
    return bool(np.diff(starts[texts.offset : texts.offset + len(texts) + 1]).max() <= MAX_TEXT_CHARS)


def cells_of(column: pa.Array) -> list[Any]:
    return column.to_pylist()
