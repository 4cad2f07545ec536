"""Draws and splits of a labelled corpus."""

import numpy as np

from models.compiled import Array
from models.corpora.catalogue import twin_key


def twin_groups(texts: Array) -> Array:
    """A number for each text, the same for texts that differ only in case, punctuation, handles and links."""
    numbers: dict[str, int] = {}
    return np.array([numbers.setdefault(twin_key(text) or text, len(numbers)) for text in texts])


def twin_folds(texts: Array, labels: Array, folds: int, seed: int) -> list[tuple[Array, Array]]:
    """Stratified folds, as rows seen and unseen, that keep twins together."""
    _, firsts, groups = np.unique(twin_groups(texts), return_index=True, return_inverse=True)
    # The groups are dealt out like cards, class by class.
    shuffled = np.random.default_rng(seed).permutation(len(firsts))
    hands = np.empty(len(firsts), int)
    hands[shuffled[np.argsort(labels[firsts][shuffled], kind="stable")]] = np.arange(len(firsts)) % folds
    return [(np.flatnonzero(hands[groups] != n), np.flatnonzero(hands[groups] == n)) for n in range(folds)]


def balanced_rows(labels: Array, seed: int, most: int | None = None) -> Array:
    """A random draw with as many rows of each class as the smallest has, or `most`."""
    random = np.random.default_rng(seed)
    classes = [np.flatnonzero(labels == name) for name in np.unique(labels)]
    size = min(*map(len, classes), most or len(labels))
    return np.sort(np.concatenate([random.choice(rows, size, replace=False) for rows in classes]))
