"""Lexical normalising: numbers in words, no stretched letters, and spelling mended from the training texts."""

import re
from collections import Counter
from typing import Self

from sklearn.base import BaseEstimator, TransformerMixin

from models.compiled import Array
from models.recipes.words import HANDLES_AND_LINKS, plain_words

_NUMBERS = "zero one two three four five six seven eight nine"
_DIGITS = {ord(str(digit)): f" {name} " for digit, name in enumerate(_NUMBERS.split())}
_STRETCHED = re.compile(r"(.)\1{2,}")
_MENDABLE = range(4, 26)  # a shorter word is one edit from too many others


def _words(text: str) -> list[str]:
    spelt = HANDLES_AND_LINKS.sub(" ", text).lower().replace("'", "").translate(_DIGITS)
    return plain_words(_STRETCHED.sub(r"\1\1", spelt))


def _variants(word: str) -> list[str]:
    """Two words share one of these if an insertion, deletion, replacement or swap turns one into the other."""
    return [word, *(word[:at] + word[at + 1 :] for at in range(len(word)))]


class Normaliser(TransformerMixin, BaseEstimator):
    """A word in fewer than `fewest_posts` training posts becomes the commonest word near it, or is dropped."""

    def __init__(self, fewest_posts: int = 3) -> None:
        self.fewest_posts = fewest_posts

    def fit(self, X: Array, y: Array | None = None) -> Self:
        counts = Counter(word for text in X for word in dict.fromkeys(_words(text)))
        self.counts_ = {word: posts for word, posts in counts.most_common() if posts >= self.fewest_posts}
        listed = [word for word in reversed(self.counts_) if len(word) <= _MENDABLE.stop]
        self.nearest_ = {variant: word for word in listed for variant in _variants(word)}
        return self

    def transform(self, X: Array) -> list[str]:
        return [" ".join(filter(None, map(self._mend, _words(text)))) for text in X]

    def _mend(self, word: str) -> str:
        if word in self.counts_:
            return word
        near = filter(None, map(self.nearest_.get, _variants(word) if len(word) in _MENDABLE else ()))
        return max(near, key=self.counts_.__getitem__, default="")
