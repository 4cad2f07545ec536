"""Skip-gram Word2Vec with negative sampling, at the settings of Mikolov et al. (2013).

gensim would do, but it has no build for Python 3.14.
"""

from collections import Counter
from collections.abc import Sequence
from itertools import chain

import numba
import numpy as np

from models.compiled import Array

_WIDTH, _WINDOW, _NEGATIVES, _EPOCHS, _RATE = 100, 5, 5, 5, 0.025
_FEWEST_USES, _COMMON_SHARE = 5, 1e-3


def word_vectors(texts: Sequence[Sequence[str]]) -> tuple[list[str], Array]:
    """The words in use, commonest first, and a vector of length 1 for each."""
    uses = {word: count for word, count in Counter(chain.from_iterable(texts)).most_common() if count >= _FEWEST_USES}
    numbers = {word: number for number, word in enumerate(uses)}
    known = [(numbers[word], owner) for owner, text in enumerate(texts) for word in text if word in numbers]
    words, owners = np.array(known, np.int64).reshape(-1, 2).T
    counts = np.array(list(uses.values()), np.float64)
    rarity = _COMMON_SHARE * counts.sum() / counts
    noise = np.repeat(np.arange(len(uses)), (counts**0.75).round().astype(int))

    chance = np.random.default_rng(1)
    vectors = ((chance.random((len(uses), _WIDTH)) * 2 - 1) / _WIDTH).astype(np.float32)
    contexts = np.zeros_like(vectors)
    for epoch in range(_EPOCHS):
        kept = chance.random(len(words)) < (np.sqrt(rarity) + rarity)[words]  # common words are thinned out
        rates = _RATE * (1 - np.linspace(epoch, epoch + 1, kept.sum()) / _EPOCHS)
        _learn(words[kept], owners[kept], rates, noise, vectors, contexts, chance)
    return list(uses), vectors / np.linalg.norm(vectors, axis=1, keepdims=True)


@numba.njit(fastmath=True)
def _learn(
    words: Array,
    owners: Array,
    rates: Array,
    noise: Array,
    vectors: Array,
    contexts: Array,
    chance: np.random.Generator,
) -> None:
    change = np.empty(_WIDTH, np.float32)
    for at in range(len(words)):
        reach = 1 + int(chance.random() * _WINDOW)
        for near in range(max(at - reach, 0), min(at + reach + 1, len(words))):
            if near == at or owners[near] != owners[at]:
                continue
            vector, change[:] = vectors[words[near]], 0
            for draw in range(_NEGATIVES + 1):
                word = noise[int(chance.random() * len(noise))] if draw else words[at]
                if draw and word == words[at]:
                    continue
                context, logit = contexts[word], np.float32(0)
                for place in range(_WIDTH):
                    logit += vector[place] * context[place]
                slope = np.float32(rates[at] * ((draw == 0) - 1 / (1 + np.exp(-logit))))
                for place in range(_WIDTH):
                    change[place] += slope * context[place]
                    context[place] += slope * vector[place]
            vector += change
