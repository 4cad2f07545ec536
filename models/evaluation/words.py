"""The most frequent words of each class."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence

from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

_WORD = re.compile(r"https?:\S+|[@&]\w+|([^\W\d_]{3,24})\b(?!['’]t)|\w+")  # links, handles and "don't" give nothing
_MOST_KEPT = 100_000  # words a class, after which the rarer half is forgotten
_SHOWN = 30


class Words:
    def __init__(self) -> None:
        self._counts: defaultdict[str, Counter[str]] = defaultdict(Counter)

    def add(self, texts: Sequence[str], classes: Sequence[str]) -> None:
        for text, name in zip(texts, classes, strict=True):
            self._counts[name].update(dict.fromkeys(_WORD.findall(text.lower())).keys())
        for name, counts in self._counts.items():
            if len(counts) > _MOST_KEPT:
                self._counts[name] = Counter(dict(counts.most_common(_MOST_KEPT // 2)))

    def frequent(self) -> dict[str, list[tuple[str, int]]]:
        """By class: words other than stop words, each with the number of posts that use it, commonest first."""
        return {
            name: [(word, n) for word, n in counts.most_common() if word and word not in ENGLISH_STOP_WORDS][:_SHOWN]
            for name, counts in self._counts.items()
        }
