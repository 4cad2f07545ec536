"""The cleaning that several papers share."""

import re
from collections.abc import Callable
from pathlib import Path

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer

from models.corpora.reading import lines
from models.recipes.downloads import STOP_WORDS
from models.recipes.options import NGRAMS

HANDLES_AND_LINKS = re.compile(r"@\w+|https?://\S+|www\.\S+")
_LETTERS = re.compile(r"[^\W\d_]+")

Tokeniser = Callable[[str], list[str]]


def plain_words(text: str) -> list[str]:
    """Lower-case words, without handles, links, numbers, emoji or punctuation."""
    return _LETTERS.findall(HANDLES_AND_LINKS.sub(" ", text).lower())


def stop_words(data: Path | None, language: str) -> frozenset[str]:
    return frozenset(STOP_WORDS.read(data, lambda folder: lines(folder / language)))


def tf_idf(tokenise: Tokeniser, ngrams: str = "1", **options: object) -> TfidfVectorizer:
    return TfidfVectorizer(
        tokenizer=tokenise, token_pattern=None, lowercase=False, ngram_range=NGRAMS[ngrams], dtype=np.float32, **options
    )
