"""Feature expansion: a term that a post lacks takes the weight of a similar word that it has."""

from collections.abc import Mapping, Sequence
from typing import Any, Self

from sklearn.base import BaseEstimator, TransformerMixin, clone

from models.compiled import Array
from models.recipes.neural.sequences import FIRST_TERM, padded


def expand(weights: Mapping[str, float], fills: Mapping[str, Sequence[tuple[int, str]]]) -> dict[str, float]:
    """The post's terms in order, each followed by the absent terms whose nearest present neighbour it is.

    `fills` lists, for a word, the terms that count it among their neighbours, each with its rank there.
    """
    offers = [(rank, term, word) for word in weights for rank, term in fills.get(word, ()) if term not in weights]
    nearest = {term: word for _, term, word in sorted(offers, reverse=True)}
    expanded = {}
    for word, weight in weights.items():
        expanded[word] = weight
        expanded.update((term, weight) for _, term in fills.get(word, ()) if nearest.get(term) == word)
    return expanded


class ExpandedTerms(TransformerMixin, BaseEstimator):
    """The non-zero entries of each text's expanded TF-IDF vector, as a sequence of terms and weights.

    `similar` has each word's neighbours, nearest first.
    """

    def __init__(self, tf_idf: Any, similar: Mapping[str, Sequence[str]], length: int = 200) -> None:
        self.tf_idf = tf_idf
        self.similar = similar
        self.length = length

    def fit(self, X: Array, y: Array | None = None) -> Self:
        self.tf_idf_ = clone(self.tf_idf).fit(X)
        self.fills_: dict[str, list[tuple[int, str]]] = {}
        for term in self.tf_idf_.vocabulary_:
            for rank, word in enumerate(self.similar.get(term, ())):
                self.fills_.setdefault(word, []).append((rank, term))
        return self

    def transform(self, X: Array) -> Array:
        numbers, analyse = self.tf_idf_.vocabulary_, self.tf_idf_.build_analyzer()
        vectors, sequences = self.tf_idf_.transform(X), []
        for text, start, end in zip(X, vectors.indptr, vectors.indptr[1:], strict=False):
            weight_of = dict(zip(vectors.indices[start:end].tolist(), vectors.data[start:end].tolist(), strict=True))
            weights = {term: weight_of[numbers[term]] for term in analyse(text) if term in numbers}
            expanded = list(expand(weights, self.fills_).items())[: self.length]
            sequences.append(([numbers[term] + FIRST_TERM for term, _ in expanded], [w for _, w in expanded]))
        return padded(sequences)
