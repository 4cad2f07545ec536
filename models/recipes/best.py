"""Our best model for the papers' tasks: unlike classifiers over unlike views of the uncleaned text, stacked."""

from typing import Any

import numpy as np
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.ensemble import ExtraTreesClassifier, HistGradientBoostingClassifier
from sklearn.feature_extraction.text import CountVectorizer, TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import ComplementNB
from sklearn.pipeline import make_pipeline, make_union
from sklearn.preprocessing import FunctionTransformer, StandardScaler
from sklearn.svm import LinearSVC

from models.compiled import Array
from models.recipes.encoders import ABUSE, SMALL, Encoder
from models.recipes.ensembles import Stack, View
from models.recipes.options import Options

_TOKEN = r"[#@]?\w+|[^\w\s]"  # handles, hashtags, emoji and punctuation all tell something
_FOLDS = 4


def _words() -> TfidfVectorizer:
    return TfidfVectorizer(token_pattern=_TOKEN, ngram_range=(1, 2), min_df=2, sublinear_tf=True, dtype=np.float32)


def _characters(longest: int, lowercase: bool) -> TfidfVectorizer:
    return TfidfVectorizer(
        analyzer="char", ngram_range=(1, longest), lowercase=lowercase, min_df=3, sublinear_tf=True, dtype=np.float32
    )


def _svm(seed: int) -> LinearSVC:
    return LinearSVC(C=0.3, tol=0.01, random_state=seed)


def _shape(texts: Array) -> Array:
    return np.array([[len(t), t.count("@"), sum(map(str.isupper, t)) / (1 + len(t))] for t in texts], np.float32)


def _ngram_views(seed: int, characters: TfidfVectorizer, *forests: Any) -> list[View]:
    from xgboost import XGBClassifier

    present = CountVectorizer(token_pattern=_TOKEN, min_df=5, binary=True, dtype=np.float32)
    boosted = XGBClassifier(max_depth=8, learning_rate=0.25, colsample_bytree=0.4, max_bin=16, n_jobs=1, seed=seed)
    return [
        (_words(), [_svm(seed), ComplementNB(alpha=0.3)]),
        (characters, [_svm(seed)]),
        (make_union(present, FunctionTransformer(_shape)), [boosted, *forests]),
    ]


def sosnet(options: Options) -> Stack:
    views = _ngram_views(options.seed, _characters(4, lowercase=False))
    views.append((Encoder(SMALL, "sosnet", options.data).prepare(), [LinearDiscriminantAnalysis(solver="lsqr")]))
    meta = HistGradientBoostingClassifier(
        max_iter=80, learning_rate=0.06, max_depth=4, min_samples_leaf=50, random_state=options.seed
    )
    return Stack(views, meta, _FOLDS, options.seed)


def ibrohim(options: Options) -> Stack:
    forest = ExtraTreesClassifier(30, random_state=options.seed)
    views = _ngram_views(options.seed, _characters(5, lowercase=True), forest)
    return Stack(views, LogisticRegression(max_iter=300), _FOLDS, options.seed)


def formspring(options: Options) -> Stack:
    """A few hundred posts teach little, so it leans on pretrained encoders."""
    views: list[View] = [(_characters(5, lowercase=True), [_svm(options.seed)])]
    views += [(Encoder(name).prepare(), [LogisticRegression(C=3)]) for name in (SMALL, ABUSE)]
    return Stack(views, make_pipeline(StandardScaler(), LogisticRegression()), _FOLDS, options.seed)
