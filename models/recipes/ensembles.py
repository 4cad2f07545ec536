"""Classifiers that are made of other classifiers."""

from collections.abc import Sequence
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin, clone

from models.compiled import Array
from models.recipes.progress import note
from models.recipes.splits import balanced_rows, twin_folds

View = tuple[Any, Sequence[Any]]  # a transformer of texts, and the classifiers that read its output


class Classifier(ClassifierMixin, BaseEstimator):
    """Predicts the likeliest class. A subclass sets `classes_` and has `predict_proba`."""

    def predict(self, X: Any) -> Array:
        return self.classes_[self.predict_proba(X).argmax(axis=1)]


class Stack(Classifier):
    """A meta-model over out-of-fold predictions. A view with no classifiers goes to the meta-model as it is."""

    def __init__(self, views: Sequence[View], meta: Any, folds: int = 3, seed: int = 0) -> None:
        self.views = views
        self.meta = meta
        self.folds = folds
        self.seed = seed

    def fit(self, X: Array, y: Array) -> Self:
        self.classes_, codes = np.unique(y, return_inverse=True)
        # A twin across the folds would teach the meta-model to trust whichever base model memorises best.
        folds = twin_folds(X, codes, self.folds, self.seed)
        self.views_, columns = [], []
        for transformer, classifiers in self.views:
            features = (fitted := clone(transformer)).fit_transform(X)
            columns += [_out_of_fold(classifier, features, codes, folds) for classifier in classifiers] or [features]
            self.views_.append((fitted, [clone(classifier).fit(features, codes) for classifier in classifiers]))
        self.meta_ = clone(self.meta).fit(np.column_stack(columns), codes)
        return self

    def predict_proba(self, X: Array) -> Array:
        columns = []
        for transformer, classifiers in self.views_:
            features = transformer.transform(X)
            columns += [_opinion(classifier, features) for classifier in classifiers] or [features]
        return self.meta_.predict_proba(np.column_stack(columns))


def _out_of_fold(classifier: Any, features: Any, codes: Array, folds: list[tuple[Array, Array]]) -> Array:
    opinions = []
    for number, (seen, unseen) in enumerate(folds, 1):
        note("Fitting %s, fold %d of %d", type(classifier).__name__, number, len(folds))
        opinions.append(_opinion(clone(classifier).fit(features[seen], codes[seen]), features[unseen]))
    return np.concatenate(opinions)[np.argsort(np.concatenate([unseen for _, unseen in folds]))]


def _opinion(classifier: Any, features: Any) -> Array:
    if hasattr(classifier, "decision_function"):
        return classifier.decision_function(features)
    return classifier.predict_proba(features)


class Vote(Classifier):
    """Hard voting. A class's probability is its share of the votes, and the earliest voter breaks a tie."""

    _CASTING_VOTE = 1e-6

    def __init__(self, voters: Sequence[Any]) -> None:
        self.voters = voters

    def fit(self, X: Any, y: Array) -> Self:
        self.classes_, codes = np.unique(y, return_inverse=True)
        self.voters_ = []
        for voter in self.voters:
            note("Fitting %s", type(voter).__name__)
            self.voters_.append(clone(voter).fit(X, codes))
        return self

    def predict_proba(self, X: Any) -> Array:
        ballots = [np.eye(len(self.classes_))[voter.predict(X)] for voter in self.voters_]
        return np.average(ballots, axis=0, weights=1 - self._CASTING_VOTE * np.arange(len(ballots)))


class Balanced(Classifier):
    """Fits a classifier on equally many rows of each class."""

    def __init__(self, classifier: Any, seed: int = 0) -> None:
        self.classifier = classifier
        self.seed = seed

    def fit(self, X: Array, y: Array) -> Self:
        rows = balanced_rows(y, self.seed)
        self.classifier_ = clone(self.classifier).fit(X[rows], y[rows])
        self.classes_ = self.classifier_.classes_
        return self

    def predict_proba(self, X: Array) -> Array:
        return self.classifier_.predict_proba(X)
