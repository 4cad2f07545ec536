"""Three kinds of tree over TF-IDF, by vote or stacked, and the paper's baselines."""

import re
from typing import Any

from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import MultinomialNB
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.tree import DecisionTreeClassifier

from models.recipes.ensembles import Stack, Vote
from models.recipes.options import Options
from models.recipes.words import plain_words, tf_idf

_TERMS = 5000
_HASHTAGS = re.compile(r"#\w+")


def words_without_hashtags(text: str) -> list[str]:
    return plain_words(_HASHTAGS.sub(" ", text))


def _terms(options: Options) -> Any:
    return tf_idf(words_without_hashtags, options.ngrams, max_features=_TERMS)


def _trees(options: Options) -> dict[str, Any]:
    from xgboost import XGBClassifier

    return {
        "random-forest": RandomForestClassifier(options.trees, random_state=options.seed),
        "xgboost": XGBClassifier(n_estimators=options.trees, max_bin=16, n_jobs=1, random_state=options.seed),
        "decision-tree": DecisionTreeClassifier(random_state=options.seed),
    }


def voting(options: Options) -> Pipeline:
    return make_pipeline(_terms(options), Vote(list(_trees(options).values())))


def stacking(options: Options) -> Stack:
    meta = RandomForestClassifier(options.trees, min_samples_leaf=5, random_state=options.seed)
    return Stack([(_terms(options), list(_trees(options).values()))], meta, options.folds, options.seed)


def alone(options: Options) -> Pipeline:
    """One of the three, or a baseline, named by `options.classifier`."""
    classifiers = _trees(options) | {"naive-bayes": MultinomialNB(), "logistic": LogisticRegression(max_iter=300)}
    return make_pipeline(_terms(options), Vote([classifiers[options.classifier]]))
