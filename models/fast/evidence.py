"""Finds the words that most made a post look like an attack."""

import numpy as np

from models.compiled import Array, kernel
from models.fast.heads import Reading
from models.verdict import MAX_EVIDENCE

_SHARE_OF_PEAK = 0.5
_MOST_TOKENS = 8


def evidence(reading: Reading, flagged: Array) -> Array:
    """Character ranges in the original texts, in order, shaped as Verdicts.evidence."""
    runs = np.full((len(flagged), MAX_EVIDENCE, 2), -1, np.int64)
    _find_runs(np.flatnonzero(flagged), reading.windows, reading.blame.copy(), runs)
    used = np.nonzero(runs[:, :, 0] >= 0)
    ends = reading.tokens.ranges(runs[used].ravel())
    ranges = np.zeros(runs.shape, np.int32)
    ranges[used] = np.stack([ends[0::2, 0], ends[1::2, 1]], axis=-1)
    return ranges


@kernel
def _find_runs(posts: Array, windows: Array, blame: Array, runs: Array) -> None:
    """Take tokens worst first, then note the first and last of each run of them. Taken tokens' blame becomes NaN."""
    for post in posts:
        first, last = windows[post, 0], windows[post, 1]
        count, least = 0, -np.inf
        for taken in range(_MOST_TOKENS):
            worst, most = -1, least
            for token in range(first, last):
                if blame[token] > most:
                    worst, most = token, blame[token]
            if worst < 0:
                break
            count += (
                1 - (worst > first and np.isnan(blame[worst - 1])) - (worst + 1 < last and np.isnan(blame[worst + 1]))
            )
            if count > MAX_EVIDENCE:
                break
            blame[worst], least = np.nan, least if taken else _SHARE_OF_PEAK * most
        run = -1
        for token in range(first, last):
            if np.isnan(blame[token]):
                if token == first or not np.isnan(blame[token - 1]):
                    run += 1
                    runs[post, run, 0] = token
                runs[post, run, 1] = token
