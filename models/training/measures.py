"""What a model card says of the corpora, and of a model's scores on them."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
from sklearn.metrics import roc_auc_score

from models.bundle import Source
from models.compiled import Array
from models.corpora.catalogue import CORPORA
from models.corpora.grades import BORDERLINE
from models.corpora.row import Row

_FEWEST_OF_A_CLASS = 50  # for a corpus's AUC to be worth reporting


def sources(rows: Sequence[Row]) -> list[Source]:
    sizes = Counter(row.corpus for row in rows)
    return [Source(name, CORPORA[name].credit, CORPORA[name].licence, size) for name, size in sizes.items()]


def streams(rows: Sequence[Row], values: Array) -> dict[str, Array]:
    """The values for each corpus of everyday posts."""
    corpora = np.array([row.corpus for row in rows])
    return {name: values[corpora == name] for name in dict.fromkeys(corpora.tolist()) if CORPORA[name].everyday}


def measures(rows: Sequence[Row], scores: Array, threshold: float, how: str) -> dict[str, float]:
    found = {f"share of {name} flagged": np.mean(own >= threshold) for name, own in streams(rows, scores).items()}
    corpora = np.array([row.corpus if row.attack is not None and not row.doubtful else "" for row in rows])
    attacks = np.array([(row.attack or 0) > 0.5 for row in rows])
    grades = np.array([BORDERLINE if row.grade is None else row.grade for row in rows])
    tests = {name: (corpora == name, attacks) for name in dict.fromkeys(filter(None, corpora.tolist()))}
    tests["model-labelled posts"] = grades != BORDERLINE, grades > BORDERLINE
    for name, (chosen, labels) in tests.items():
        if np.bincount(labels[chosen], minlength=2).min() >= _FEWEST_OF_A_CLASS:
            found[f"AUC on {name}"] = roc_auc_score(labels[chosen], scores[chosen])
    return {f"{name}, {how}": round(float(value), 4) for name, value in found.items()}
