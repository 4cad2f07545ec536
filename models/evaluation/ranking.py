"""How well scores rank attacks above harmless posts, at every threshold."""

import numpy as np

from models.compiled import Array
from models.evaluation.confusion import Confusion
from models.verdict import DECIMALS

_STEPS = 10**DECIMALS
SCORES = np.arange(_STEPS + 1) / _STEPS  # every score that there is
_CALIBRATION_BINS = 10


class Ranking:
    """Counts the posts of each label at each score. That makes every figure exact, in constant memory."""

    def __init__(self) -> None:
        self.harmless, self.attacks = np.zeros((2, len(SCORES)), np.int64)

    def add(self, scores: Array, labels: Array) -> None:
        steps = np.rint(scores * _STEPS).astype(np.int64)
        self.attacks += np.bincount(steps[labels], minlength=len(SCORES))
        self.harmless += np.bincount(steps[~labels], minlength=len(SCORES))

    def at(self, threshold: float) -> Confusion:
        flagged = threshold <= SCORES
        counts = (side[rows].sum().item() for rows in (flagged, ~flagged) for side in (self.attacks, self.harmless))
        return Confusion(*counts)

    @property
    def auc(self) -> float | None:
        """The chance that an attack outscores a harmless post, ties counting half. None without both."""
        pairs = float(self.attacks.sum()) * float(self.harmless.sum())
        return float(self.attacks @ (self.harmless.cumsum() - self.harmless / 2)) / pairs if pairs else None

    def roc(self) -> list[tuple[float, float]]:
        """False alarms against recall, from the highest threshold down."""
        caught, alarms = self._flagged()
        return [(0.0, 0.0), *_points(alarms / alarms[-1], caught / caught[-1])] if self.auc is not None else []

    def precision_recall(self) -> list[tuple[float, float]]:
        caught, alarms = self._flagged()
        return _points(caught / caught[-1], caught / (caught + alarms)) if self.auc is not None else []

    def calibration(self) -> list[tuple[float, float]]:
        """For each tenth of the scale that has posts: their mean score, and the share that are attacks."""
        bins, posts = (
            np.minimum(SCORES * _CALIBRATION_BINS, _CALIBRATION_BINS - 1).astype(int),
            self.harmless + self.attacks,
        )
        sizes, scores, attacks = (np.bincount(bins, values) for values in (posts, posts * SCORES, self.attacks))
        return _points(scores[sizes > 0] / sizes[sizes > 0], attacks[sizes > 0] / sizes[sizes > 0])

    def _flagged(self) -> tuple[Array, Array]:
        seen = np.flatnonzero(self.attacks + self.harmless)[::-1]
        return self.attacks[seen].cumsum(), self.harmless[seen].cumsum()


def _points(xs: Array, ys: Array) -> list[tuple[float, float]]:
    return list(zip(xs.tolist(), ys.tolist(), strict=True))
