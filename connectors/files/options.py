"""What a caller may say about a file, and the limits that hold for every file."""

from collections.abc import Mapping
from typing import Literal

import msgspec

MAX_RECORD_BYTES = 16 << 20  # one line, or one value of a JSON document
TOO_LONG = f"is longer than the limit of {MAX_RECORD_BYTES >> 20} MB"

Need = Literal["text", "labels", "all"]


class Options(msgspec.Struct, frozen=True):
    need: Need = "all"  # "text" reads id, text, language and kind; "labels" adds the label
    columns: Mapping[str, str] = {}  # field of Post -> a column's name, its number from 1, or "none"
    bullying_labels: tuple[str, ...] = ()
    date_order: str | None = None  # "day-first" or "month-first"
    encoding: str | None = None
    format: str | None = None  # "table" or "text"
    sheet: str | None = None


def is_bomb(packed_bytes: int, unpacked_bytes: int) -> bool:
    """Posts shrink about 3 times, and one line repeated about 300 times."""
    return unpacked_bytes > 32 << 20 and unpacked_bytes > 500 * packed_bytes
