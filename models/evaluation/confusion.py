"""The four counts of a yes-or-no decision, and the ratios made of them."""

from math import sqrt

import msgspec

# What an evaluation shows, by its key in JSON.
MEASURES = {
    "auc": "AUC",
    "f1": "F1",
    "precision": "precision",
    "recall": "recall",
    "accuracy": "accuracy",
    "specificity": "specificity",
    "g_mean": "G-mean",
}


def ratio(value: float | None) -> str:
    return "n/a" if value is None else f"{value:.3f}"


def _share(part: int, whole: int) -> float | None:
    return part / whole if whole else None


class Confusion(msgspec.Struct, frozen=True):
    """A ratio is None when there is nothing to take it of, such as precision with no post flagged."""

    true_positives: int
    false_positives: int
    false_negatives: int
    true_negatives: int

    @property
    def total(self) -> int:
        return sum(msgspec.structs.astuple(self))

    @property
    def flagged(self) -> int:
        return self.true_positives + self.false_positives

    @property
    def accuracy(self) -> float | None:
        return _share(self.true_positives + self.true_negatives, self.total)

    @property
    def precision(self) -> float | None:
        return _share(self.true_positives, self.flagged)

    @property
    def recall(self) -> float | None:
        return _share(self.true_positives, self.true_positives + self.false_negatives)

    @property
    def specificity(self) -> float | None:
        return _share(self.true_negatives, self.true_negatives + self.false_positives)

    @property
    def f1(self) -> float | None:
        return _share(2 * self.true_positives, self.flagged + self.true_positives + self.false_negatives)

    @property
    def g_mean(self) -> float | None:
        return None if self.recall is None or self.specificity is None else sqrt(self.recall * self.specificity)

    def figures(self) -> dict[str, float | None]:
        """Every ratio and count, by name."""
        ratios = ("accuracy", "precision", "recall", "specificity", "f1", "g_mean")
        return {name: getattr(self, name) for name in ratios} | msgspec.structs.asdict(self)
