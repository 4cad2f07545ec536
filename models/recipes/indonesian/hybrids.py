"""The four networks of the Indonesian paper, over TF-IDF that Word2Vec has expanded."""

from functools import cache, partial
from pathlib import Path

import numpy as np
from sklearn.pipeline import Pipeline, make_pipeline

from models.recipes.downloads import UNLABELLED
from models.recipes.indonesian.cleaning import cleaner
from models.recipes.indonesian.corpora import unlabelled
from models.recipes.indonesian.expansion import ExpandedTerms
from models.recipes.indonesian.word2vec import word_vectors
from models.recipes.neural.classifier import SequenceClassifier
from models.recipes.options import MOST_NEIGHBOURS, Options
from models.recipes.progress import log
from models.recipes.words import tf_idf

_TERMS, _WIDTH, _BATCH = 10_000, 64, 64


@cache
def similar_words(data: Path | None, corpus: str) -> dict[str, list[str]]:
    """Each word's nearest neighbours by skip-gram Word2Vec, which learns from unlabelled text alone."""
    clean = cleaner(data)
    kinds = ("tweets", "news") if corpus == "joint" else (corpus,)
    texts = [text for kind in kinds for text in UNLABELLED.read(data, partial(unlabelled, kind=kind))]
    log.info("Learning Word2Vec from %s texts", f"{len(texts):,}")
    words, vectors = word_vectors(list(map(clean, texts)))
    similar = {}
    for number, word in enumerate(words):
        closeness = vectors @ vectors[number]
        closeness[number] = -np.inf
        nearest = np.argpartition(-closeness, most := min(MOST_NEIGHBOURS, len(vectors) - 1))[:most]
        similar[word] = [words[other] for other in nearest[np.argsort(-closeness[nearest])]]
    return similar


def _hybrid(layers: tuple[str, ...], options: Options) -> Pipeline:
    similar = similar_words(options.data, options.word2vec) if options.neighbours else {}
    return make_pipeline(
        ExpandedTerms(
            tf_idf(cleaner(options.data), options.ngrams, max_features=_TERMS),
            {word: neighbours[: options.neighbours] for word, neighbours in similar.items()},
        ),
        SequenceClassifier(layers, _WIDTH, _WIDTH, "Adam", _BATCH, options.epochs or 3, options.seed),
    )


cnn = partial(_hybrid, ("convolution",))
lstm = partial(_hybrid, ("lstm",))
cnn_lstm = partial(_hybrid, ("convolution", "lstm"))
lstm_cnn = partial(_hybrid, ("lstm", "convolution"))
