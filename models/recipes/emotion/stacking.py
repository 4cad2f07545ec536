"""The bullying model, the emotion model, and the stack of the two."""

from functools import lru_cache
from typing import Any, Self

from nltk.stem import PorterStemmer
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.frozen import FrozenEstimator
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import MultinomialNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.svm import SVC, LinearSVC

from models.compiled import Array
from models.recipes.emotion.hashtags import EmotionFeatures, hashtagged
from models.recipes.emotion.lexicon import read_lexicon
from models.recipes.ensembles import Balanced, Stack
from models.recipes.options import Options
from models.recipes.words import plain_words, stop_words, tf_idf

_SHORTEST, _LONGEST = 3, 25
_stem = lru_cache(100_000)(PorterStemmer().stem)


class Stems:
    """Tokenising, lower case, stop words, the length filter and Porter's stemmer.

    The other two of the paper's seven steps are `Balanced` before it and the n-grams after it.
    """

    def __init__(self, stop_words: frozenset[str]) -> None:
        self.stop_words = stop_words

    def __call__(self, text: str) -> list[str]:
        words = (word for word in plain_words(text) if word not in self.stop_words)
        return [_stem(word) for word in words if _SHORTEST <= len(word) <= _LONGEST]


class Signal(TransformerMixin, BaseEstimator):
    """One class's margin by a linear model that was fitted elsewhere."""

    def __init__(self, model: FrozenEstimator, name: str) -> None:
        self.model = model
        self.name = name

    def fit(self, X: Array, y: Array | None = None) -> Self:
        return self

    def transform(self, X: Array) -> Array:
        return self.model.decision_function(X)[:, self.model.classes_ == self.name]


def _classifier(options: Options) -> Any:
    return {
        "linear-svm": LinearSVC(class_weight="balanced", random_state=options.seed),
        "polynomial-svm": SVC(kernel="poly", degree=2, coef0=1),
        "knn-3": KNeighborsClassifier(3),
        "knn-5": KNeighborsClassifier(5),
        "naive-bayes": MultinomialNB(),
    }[options.classifier]


def bullying_model(options: Options) -> Pipeline:
    return make_pipeline(tf_idf(Stems(stop_words(options.data, "english")), options.ngrams), _classifier(options))


def emotion_model(options: Options) -> Pipeline:
    return make_pipeline(tf_idf(EmotionFeatures(read_lexicon(options.data))), _classifier(options))


def emotion_stacking(options: Options) -> Balanced:
    (_, terms), (_, classifier) = bullying_model(options).steps
    emotion = emotion_model(options._replace(classifier="linear-svm")).fit(*hashtagged(options.data))
    views = [(terms, [classifier]), (Signal(FrozenEstimator(emotion), "unhappy-active"), [])]
    return Balanced(Stack(views, LogisticRegression(), options.folds, options.seed), options.seed)
