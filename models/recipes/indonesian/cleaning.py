"""Cleaning, case folding, slang normalising, stop words and Sastrawi's stemming."""

from collections.abc import Callable, Mapping
from functools import cache, lru_cache
from pathlib import Path

from models.corpora.reading import lines
from models.recipes.downloads import SLANG
from models.recipes.extras import require
from models.recipes.words import plain_words, stop_words

_LONGEST_STEMMED = 30


@cache
def _stemmer() -> Callable[[str], str]:
    require("This Indonesian model", "Sastrawi")
    from Sastrawi.Dictionary.ArrayDictionary import ArrayDictionary
    from Sastrawi.Stemmer.Stemmer import Stemmer
    from Sastrawi.Stemmer.StemmerFactory import StemmerFactory

    # The factory's own stemmer has a cache that grows for ever.
    return lru_cache(200_000)(Stemmer(ArrayDictionary(StemmerFactory().get_words())).stem_word)


class Cleaner:
    def __init__(self, slang: Mapping[str, str], stop_words: frozenset[str]) -> None:
        self.slang = slang
        self.stop_words = stop_words

    def __call__(self, text: str) -> list[str]:
        stem = _stemmer()
        formal = (part for word in plain_words(text) for part in self.slang.get(word, word).split())
        return [stem(word) for word in formal if word not in self.stop_words and len(word) <= _LONGEST_STEMMED]


def cleaner(data: Path | None) -> Cleaner:
    pairs = SLANG.read(data, lambda path: (line.strip().partition(",")[::2] for line in lines(path)))
    return Cleaner(dict(pairs), stop_words(data, "indonesian"))
