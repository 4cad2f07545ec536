"""Picks what the reader is tuned on: a processor has time for only part of the posts."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from models.bundle import Bundle
from models.compiled import Array
from models.corpora.grades import GRAVEST
from models.corpora.row import Row
from models.corpora.written import COMPOSED, TEMPLATED, WRITTEN
from models.detector import Detector
from models.training.context.lessons import LONGEST
from models.training.context.priors import lifts, times_counted
from models.training.context.targets import TRUSTED

_MOST_REPEATS = 3
_MISJUDGED, _DRILLS = 0.3, 4


def drawn(rows: Sequence[Row], guesses: Array, count: int, seed: int, graded_share: float = 0.4) -> Array:
    """The numbers of up to about `count` rows, with repeats. `guesses` are a cheap model's chances of attack.

    Composed and graded rows teach most, and fill up to their share. Attacks are favoured only where they are rare.
    Hate corpora are half attacks already, and more would teach that the topic is the crime.
    """
    shuffled, room = np.random.default_rng(seed).permutation, int(graded_share * count)
    composed = shuffled(np.flatnonzero([row.corpus == COMPOSED for row in rows]))
    graded = shuffled(np.flatnonzero([row.grade is not None for row in rows]))
    graded = np.concatenate([composed[: room // 4], graded, composed[room // 4 :]])[:room]
    sizes = Counter(row.corpus for row in rows)

    def worth(row: Row, guess: float) -> float:
        if row.attack is not None and row.weight >= TRUSTED:
            teaches = row.weight * (0.3 + 3 * guess * (1 - guess))
        else:  # among these are the harmless posts that look like attacks
            teaches = max(0.03 + 0.5 * min(guess, 0.5), 0.13 * bool(row.emotion))
        return teaches / sizes[row.corpus] ** 0.3 / (1 + (len(row.text) > LONGEST))

    favour = times_counted(np.array([row.attack or 0.0 for row in rows]), lifts(rows))
    worths = favour * list(map(worth, rows, guesses.tolist(), strict=True))
    times = _times(worths, count - len(graded), _MOST_REPEATS, seed)
    times[graded] += 1
    return np.repeat(np.arange(len(rows)), times)


def revised(attack: Array, count: int, seed: int) -> Array:
    """The numbers of up to about `count` lessons, most of them near the border between attack and harmless."""
    return np.flatnonzero(_times(0.02 + attack * (1 - attack), count, 1, seed))


def missed(rows: Sequence[Row], bundle: Bundle) -> list[Row]:
    """The rows whose label is beyond doubt, and on which a bundle's verdict is wrong, several times each."""
    cases = [row for row in rows if len(row.text) <= LONGEST and (row.corpus == TEMPLATED or _is_clear(row))]
    flags = Detector(bundle, "accurate").score([row.text for row in cases]).flagged
    return [row for row, flagged in zip(cases, flags, strict=True) if flagged != row.attack] * _DRILLS


def drilled(lessons: Sequence[Row], read: Array, wanted: Array) -> Array:
    """The numbers of the written cases that the reader misjudges, several times: once does not teach a new kind."""
    misjudged = (np.abs(wanted - read).max(axis=1) > _MISJUDGED) & [row.corpus in WRITTEN for row in lessons]
    return np.repeat(np.flatnonzero(misjudged), _DRILLS)


def _is_clear(row: Row) -> bool:
    """Its grade is at an end of the scale, and its corpus agrees. Harmless twins of hate would excuse the hate too."""
    return (row.grade, row.attack) == (GRAVEST, 1) or ((row.grade, row.attack) == (0, 0) and row.hate is None)


def _times(worth: Array, count: int, most: int, seed: int) -> Array:
    return ((count * worth / worth.sum()).clip(max=most) + np.random.default_rng(seed).random(len(worth))).astype(int)
