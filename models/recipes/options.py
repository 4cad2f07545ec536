"""What a recipe is built from. The command line reads this, so it imports nothing slow."""

from pathlib import Path
from typing import NamedTuple

HARMLESS, ATTACK = "harmless", "attack"  # a recipe's other classes, if any, are categories or severities

NGRAMS = {"1": (1, 1), "2": (2, 2), "3": (3, 3), "1-2": (1, 2), "1-3": (1, 3)}
CLASSIFIERS = ("linear-svm", "polynomial-svm", "knn-3", "knn-5", "naive-bayes")
SELECTORS = ("coyote", "pearson", "chi-squared", "information-gain")
WORD2VEC = ("tweets", "news", "joint")
MOST_NEIGHBOURS = 20


class Options(NamedTuple):
    data: Path | None = None
    seed: int = 0
    classes: int = 2
    ngrams: str = "1-2"
    classifier: str = "linear-svm"
    trees: int = 50
    folds: int = 3
    epochs: int | None = None  # None is the recipe's own number
    selector: str = "coyote"
    features: int = 1000
    coyote_trials: int = 3000
    salp_trials: int = 12
    word2vec: str = "joint"
    neighbours: int = 5
