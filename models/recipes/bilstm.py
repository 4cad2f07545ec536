"""The two networks of the BiLSTM paper's Table 1, which has one column for two classes and one for more."""

from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS
from sklearn.pipeline import Pipeline, make_pipeline

from models.recipes.neural.classifier import SequenceClassifier
from models.recipes.neural.sequences import WordSequences
from models.recipes.options import Options
from models.recipes.words import plain_words

_TWO_CLASSES, _MORE_CLASSES = (249, 20_000, 128, "RMSprop"), (98, 30_000, 10, "NAdam")


def content_words(text: str) -> list[str]:
    return [word for word in plain_words(text) if word not in ENGLISH_STOP_WORDS]


def _network(layers: tuple[str, ...], options: Options) -> Pipeline:
    length, words, batch, optimiser = _TWO_CLASSES if options.classes == 2 else _MORE_CLASSES
    return make_pipeline(
        WordSequences(content_words, words, length),
        SequenceClassifier(layers, 50, 100, optimiser, batch, options.epochs or 5, options.seed),
    )


def bilstm(options: Options) -> Pipeline:
    return _network(("bilstm",), options)


def cnn_bilstm(options: Options) -> Pipeline:
    return _network(("convolution", "bilstm"), options)
