"""Parquet, a batch of rows at a time, and only the columns that are needed."""

from collections.abc import Iterator
from typing import BinaryIO

import numpy as np
import pyarrow as pa
from pyarrow.parquet import ParquetFile

from connectors.files.exports import table_for
from connectors.files.reading import Reading, Rows
from connectors.files.table import Columns
from connectors.post import MAX_TEXT_CHARS

_BATCH_ROWS = 4096
_STRINGS = (pa.string(), pa.large_string())


def read_parquet(file: BinaryIO, reading: Reading) -> Iterator[Rows]:
    reading.unit = "row"
    try:
        parquet = ParquetFile(file, buffer_size=1 << 20, pre_buffer=False)
        header, total = parquet.schema_arrow.names, parquet.metadata.num_rows
        table = table_for(header, reading)
        names = {key: header[at] for key, at in table.positions.items()}
        for batch in parquet.iter_batches(_BATCH_ROWS, columns=sorted(set(names.values())), use_threads=False):
            arrays = {key: _in_microseconds(batch.column(name)) for key, name in names.items()}
            numbers = reading.number(len(batch))
            reading.share_done = (numbers.stop - 1) / max(1, total)
            try:
                columns: Columns = {key: _values(array) for key, array in arrays.items()}
                sound = _is_sound(arrays["text"])
            except UnicodeDecodeError, OverflowError, pa.ArrowException:
                columns, sound = {key: list(map(_cell, array)) for key, array in arrays.items()}, False
            yield table.rows(columns, numbers, numbers, sound)
    except (pa.ArrowException, OSError, KeyError, UnicodeDecodeError) as error:
        raise reading.error(f"is damaged or cut-off Parquet ({str(error).strip()[:100]}): export it again") from None


def _values(array: pa.Array) -> list[object]:
    """Strings come quicker by way of NumPy."""
    return array.to_numpy(zero_copy_only=False).tolist() if array.type in _STRINGS else array.to_pylist()


def _is_sound(texts: pa.Array) -> bool:
    """Whether every cell is a string within the limit, told without looking at any."""
    if texts.type not in _STRINGS or texts.null_count or not len(texts):
        return False
    starts = np.frombuffer(texts.buffers()[1], np.int32 if texts.type == pa.string() else np.int64)
    return bool(np.diff(starts[texts.offset : texts.offset + len(texts) + 1]).max() <= MAX_TEXT_CHARS)


def _in_microseconds(array: pa.Array) -> pa.Array:
    """Python's times have no nanoseconds, which pandas writes."""
    if pa.types.is_timestamp(array.type):
        return array.cast(pa.timestamp("us"), safe=False)
    return array


def _cell(value: pa.Scalar) -> object:
    try:
        return value.as_py()
    except UnicodeDecodeError, OverflowError:
        return None
