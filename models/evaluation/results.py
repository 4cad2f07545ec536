"""Gathers models' results on labelled posts, a batch at a time, in memory that does not grow with the file."""

from collections import Counter
from collections.abc import Sequence
from heapq import nlargest
from typing import Any, NamedTuple

import numpy as np

from models.compiled import Array
from models.evaluation.confusion import Confusion
from models.evaluation.ranking import Ranking
from models.verdict import CATEGORIES, Verdict, Verdicts

_MISTAKES = 12  # kept of each kind
_MOST_CLASSES, _OTHER_CLASSES = 24, "(other labels)"


class Labelled(NamedTuple):
    """A batch of posts, as columns."""

    ids: Sequence[str]
    texts: Sequence[str]
    languages: Sequence[str | None]
    labels: Array  # true for bullying
    classes: Sequence[str]


class Classes:
    """Names each post's class: its label as the file writes it, or in words where that is a number or a yes."""

    def __init__(self) -> None:
        self._names: dict[tuple[str | None, bool], str] = {}

    def name(self, written: str | None, label: bool) -> str:
        if (written, label) not in self._names:
            if len(self._names) == _MOST_CLASSES:
                return _OTHER_CLASSES
            meaning = "bullying" if label else "harmless"
            plain = written is None or written.lower() in ("0", "1", "0.0", "1.0", "true", "false", "yes", "no")
            self._names[written, label] = meaning if plain else str(written)
        return self._names[written, label]


class Mistake(NamedTuple):
    text: str
    labelled: str
    verdict: Verdict


class Results:
    """One model's."""

    def __init__(self, model: str, mode: str, threshold: float) -> None:
        self.model, self.mode, self.threshold = model, mode, threshold
        self.ranking = Ranking()
        self.false_alarms: list[Mistake] = []
        self.misses: list[Mistake] = []
        self._outcomes = np.zeros(4, np.int64)  # in Confusion's order
        self._posts, self._flagged = Counter[str](), Counter[str]()
        self._categories = np.zeros((2, len(CATEGORIES)), np.int64)  # of flagged posts: all, and attacks

    def add(self, posts: Labelled, verdicts: Verdicts) -> None:
        flagged, labels = verdicts.flagged, posts.labels
        self.ranking.add(verdicts.score, labels)
        self._outcomes += np.bincount(2 * ~flagged + ~labels, minlength=4)
        self._posts.update(posts.classes)
        self._flagged.update(posts.classes[row] for row in np.flatnonzero(flagged).tolist())
        for counts, rows in zip(self._categories, (flagged, flagged & labels), strict=True):
            counts += np.bincount(verdicts.category[rows], minlength=len(CATEGORIES))
        self.false_alarms = _worst(self.false_alarms, posts, verdicts, flagged & ~labels, sign=1)
        self.misses = _worst(self.misses, posts, verdicts, labels & ~flagged, sign=-1)

    @property
    def confusion(self) -> Confusion:
        return Confusion(*self._outcomes.tolist())

    def figures(self) -> dict[str, Any]:
        flagged, attacks = self._categories.tolist()
        return {
            "model": self.model,
            "mode": self.mode,
            "threshold": self.threshold,
            "posts": self.confusion.total,
            "auc": self.ranking.auc,
            **self.confusion.figures(),
            "classes": {name: {"posts": n, "flagged": self._flagged[name]} for name, n in self._posts.most_common()},
            "categories": {name: {"flagged": flagged[n], "bullying": attacks[n]} for n, name in enumerate(CATEGORIES)},
        }


class Changes:
    """The posts that a second model gets right and the first wrong, and the reverse."""

    def __init__(self) -> None:
        self.mended = self.broken = 0

    def add(self, labels: Array, first: Verdicts, second: Verdicts) -> None:
        changed = first.flagged != second.flagged
        self.mended += int((changed & (second.flagged == labels)).sum())
        self.broken += int((changed & (first.flagged == labels)).sum())

    def __str__(self) -> str:
        changed = self.mended + self.broken
        if not changed:
            return "The two models flag the same posts."
        chance = (abs(self.mended - self.broken) - 1) ** 2 / changed < 3.84  # McNemar's test, at 5%
        return (
            f"The second model mends {self.mended:,} of the first's mistakes and makes {self.broken:,} new ones, "
            f"a difference that chance {'could explain' if chance else 'is unlikely to explain'}."
        )


def _worst(kept: list[Mistake], posts: Labelled, verdicts: Verdicts, wrong: Array, sign: int) -> list[Mistake]:
    rows = np.flatnonzero(wrong)
    rows = rows[np.argsort(-sign * verdicts.score[rows], kind="stable")[:_MISTAKES]].tolist()
    found = [Mistake(posts.texts[row], posts.classes[row], verdicts.verdict(row, posts.ids[row])) for row in rows]
    return nlargest(_MISTAKES, kept + found, key=lambda mistake: sign * mistake.verdict.score)
