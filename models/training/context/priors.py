"""Evens out the corpora's shares of attacks, which tell how each was collected and nothing about a post.

Left alone, a network learns them by style: it excuses an insult in teenagers' chat, where few rows are attacks, and
suspects any talk of politics.
"""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from models.compiled import Array
from models.corpora.row import Row

USUAL_SHARE = 0.3  # of attacks, in the corpora that were gathered by searching for them
_MOST_LIFT = 4.0


def lifts(rows: Sequence[Row]) -> Array:
    """For each row, the factor that raises its corpus's odds of an attack to the usual ones, or else 1."""
    labels = defaultdict(list)
    for row in rows:
        if row.attack is not None and not row.doubtful:
            labels[row.corpus].append(row.attack)
    shares = {corpus: float(np.mean(own)) for corpus, own in labels.items()}
    factors = {
        corpus: min(USUAL_SHARE / (1 - USUAL_SHARE) * (1 - share) / share, _MOST_LIFT)
        for corpus, share in shares.items()
        if 0 < share < USUAL_SHARE
    }
    return np.array([factors.get(row.corpus, 1.0) for row in rows])


def times_counted(chances: Array, lift: Array) -> Array:
    """How much a row counts when its chance of an attack counts `lift` times."""
    return lift * chances + 1 - chances


def lifted(chances: Array, lift: Array) -> Array:
    return lift * chances / times_counted(chances, lift)
