"""Keeps some rows from every teacher and student, for the meta-models and the thresholds."""

from collections.abc import Collection, Sequence
from typing import NamedTuple
from zlib import crc32

from models.corpora.row import Row

KEPT_SHARE = 0.06
# Bluesky is small, and the only sample of a live stream. Some written cases are the only ones of their kind.
_OTHER_SHARES = {"bluesky": 0.6, "written": 0.0}


class Split(NamedTuple):
    taught: list[Row]
    kept: list[Row]
    left_out: list[Row]  # whole corpora, which nothing is fitted to


def split(rows: Sequence[Row], leave_out: Collection[str], seed: int) -> Split:
    parts = Split([], [], [])
    for row in rows:
        if row.corpus in leave_out:
            parts.left_out.append(row)
        elif crc32(row.group.encode(), seed) / 2**32 < _OTHER_SHARES.get(row.corpus, KEPT_SHARE):
            parts.kept.append(row)
        else:
            parts.taught.append(row)
    return parts
