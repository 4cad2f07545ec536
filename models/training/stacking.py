"""Fits a meta-model, and picks a threshold, on predictions for rows that the base models never saw."""

import logging
from collections.abc import Collection, Sequence

import numpy as np
from joblib import Parallel, delayed
from sklearn.base import BaseEstimator, clone
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GroupKFold

from models.compiled import Array
from models.corpora.row import Row
from models.meta import Inputs, MetaModel
from models.verdict import DECIMALS

log = logging.getLogger(__name__)

FOLDS = 4
# The promise is 3% of everyday posts; the rest is a margin for streams unlike ours.
EVERYDAY_SHARE = 0.026
_FAIR_SAMPLE = 1000  # posts; in fewer, a handful would set the threshold by chance


def out_of_fold(base: BaseEstimator, rows: Sequence[Row], seed: int, jobs: int) -> dict[str, Array]:
    """`base.transform` of each row, by a copy of `base` fitted without the row's group."""
    numbers: dict[str, int] = {}
    groups = np.array([numbers.setdefault(row.group, len(numbers)) for row in rows])
    folds = list(GroupKFold(FOLDS, shuffle=True, random_state=seed).split(groups, groups=groups))

    def predict(seen: Array, unseen: Array) -> Inputs:
        return clone(base).fit([rows[n] for n in seen]).transform([rows[n] for n in unseen])

    inputs: dict[str, Array] = {}
    results = Parallel(jobs, prefer="threads", return_as="generator")(delayed(predict)(*fold) for fold in folds)
    for number, ((_, unseen), result) in enumerate(zip(folds, results, strict=True), 1):
        for name, column in result.items():
            inputs.setdefault(name, np.empty(len(rows), np.float32))[unseen] = column
        log.info("Fitted fold %d of %d", number, FOLDS)
    return inputs


def fit_to_rows(inputs: Inputs, rows: Sequence[Row]) -> MetaModel:
    """The meta-model for `out_of_fold`'s inputs, fitted to the rows that have a label."""
    known = np.array([row.attack is not None for row in rows])
    attacks, weights = np.array([(row.attack, row.weight) for row in rows if row.attack is not None]).T
    return fit_meta({name: column[known] for name, column in inputs.items()}, attacks, weights)


def fit_meta(inputs: Inputs, attacks: Array, weights: Array) -> MetaModel:
    """A row counts once as an attack and once as harmless, each in proportion to its soft label."""
    columns = np.stack(list(inputs.values()), axis=1).astype(np.float64)
    regression = LogisticRegression(max_iter=500).fit(
        np.vstack([columns, columns]),
        np.repeat([1, 0], len(columns)),
        sample_weight=np.append(weights * attacks, weights * (1 - attacks)),
    )
    coefficients = regression.coef_[0].round(6).tolist()
    return MetaModel(dict(zip(inputs, coefficients, strict=True)), round(float(regression.intercept_[0]), 6))


def pick_threshold(streams: Collection[Array]) -> float:
    """The lowest threshold that flags at most EVERYDAY_SHARE of each of these streams of everyday posts' scores."""
    fair = [scores for scores in streams if len(scores) >= _FAIR_SAMPLE] or streams
    highest = max(float(np.quantile(scores, 1 - EVERYDAY_SHARE, method="higher")) for scores in fair)
    return min(1.0, round(highest + 10**-DECIMALS, DECIMALS))
