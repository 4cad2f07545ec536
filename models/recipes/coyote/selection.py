"""Chooses words by coyote search, or by one of the three filters that the paper compares it with."""

from collections.abc import Callable
from functools import partial
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.feature_selection import chi2, mutual_info_classif, r_regression
from sklearn.model_selection import StratifiedKFold
from sklearn.naive_bayes import BernoulliNB

from models.compiled import Array
from models.recipes.coyote.optimisers import binary_coyote
from models.recipes.progress import note

_SIZE_WEIGHT = 0.01  # of the share of words kept, against the error


def _pearson(X: Any, y: Array) -> Array:
    return np.max([np.abs(r_regression(X, y == name, center=True)) for name in np.unique(y)], axis=0)


_FILTERS: dict[str, Callable[[Any, Array], Array]] = {
    "pearson": _pearson,
    "chi-squared": lambda X, y: chi2(X, y)[0],
    "information-gain": partial(mutual_info_classif, discrete_features=True),
}


class WordSelector(TransformerMixin, BaseEstimator):
    """Takes sparse columns of 0 and 1, and gives dense ones. A filter keeps half, which is where coyotes start."""

    def __init__(self, method: str = "coyote", trials: int = 3000, folds: int = 3, seed: int = 0) -> None:
        self.method = method
        self.trials = trials
        self.folds = folds
        self.seed = seed

    def fit(self, X: Any, y: Array) -> Self:
        if self.method == "coyote":
            cost = _subset_cost(X, np.unique(y, return_inverse=True)[1], self.folds, self.seed)
            self.kept_ = np.flatnonzero(binary_coyote(cost, X.shape[1], self.trials, self.seed))
        else:
            self.kept_ = np.argsort(-_FILTERS[self.method](X, y), kind="stable")[: (X.shape[1] + 1) // 2]
        return self

    def transform(self, X: Any) -> Array:
        return X[:, self.kept_].toarray()


def _subset_cost(X: Any, codes: Array, folds: int, seed: int) -> Callable[[Array], float]:
    """Naive Bayes's cross-validated error, averaged over classes, since few posts are bullying.

    Its weights for a word do not depend on the other words, so one fit a fold serves every subset.
    """
    fitted = []
    for seen, unseen in StratifiedKFold(folds, shuffle=True, random_state=seed).split(X, codes):
        bayes = BernoulliNB().fit(X[seen], codes[seen])
        absent = np.log1p(-np.exp(bayes.feature_log_prob_))
        fitted.append((X[unseen], codes[unseen], bayes.feature_log_prob_ - absent, absent, bayes.class_log_prior_))
    weights = 1 / np.bincount(codes) / (codes.max() + 1)

    def cost(kept: Array) -> float:
        error = 0.0
        for posts, truth, present, absent, prior in fitted:
            guesses = (posts @ (present * kept).T + absent @ kept + prior).argmax(axis=1)
            error += weights[truth[guesses != truth]].sum()
        note("Coyotes are trying %d words: error %.3f", kept.sum(), error)
        return (1 - _SIZE_WEIGHT) * error + _SIZE_WEIGHT * kept.mean()

    return cost
