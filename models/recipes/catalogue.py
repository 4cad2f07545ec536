"""The recipes by name. The command line reads this, so it imports nothing slow."""

from pkgutil import resolve_name
from typing import Any, NamedTuple

from models.recipes.extras import require
from models.recipes.options import Options


class Recipe(NamedTuple):
    summary: str
    builder: str  # module:function, under this package; the function takes Options
    corpora: tuple[str, ...]  # the first is the default
    options: tuple[str, ...]  # the fields of Options that a user may set
    needs: tuple[str, ...] = ()
    language: str = "en"

    def build(self, options: Options) -> Any:
        return resolve_name(f"models.recipes.{self.builder}")(options)


_TORCH = ("torch", "onnx")
_SOSNET = ("sosnet", "sosnet-five")
_TALK = ("sosnet-five", "jigsaw-toxic")


def _hybrid(summary: str, builder: str) -> Recipe:
    return Recipe(
        f"Indonesian: {summary} over expanded TF-IDF",
        f"indonesian.hybrids:{builder}",
        ("ibrohim2019",),
        ("ngrams", "word2vec", "neighbours", "epochs"),
        (*_TORCH, "Sastrawi"),
        "id",
    )


RECIPES = {
    "emotion-stacking": Recipe(
        "a bullying SVM stacked with an emotion SVM",
        "emotion.stacking:emotion_stacking",
        ("formspring", "formspring-severity"),
        ("classifier", "ngrams", "folds"),
    ),
    "tree-voting": Recipe(
        "a tree, a random forest and XGBoost, by vote", "trees:voting", _SOSNET, ("ngrams", "trees"), ("xgboost",)
    ),
    "tree-stacking": Recipe(
        "the same three under a random forest", "trees:stacking", _SOSNET, ("ngrams", "trees", "folds"), ("xgboost",)
    ),
    "bilstm": Recipe("a bidirectional LSTM over words", "bilstm:bilstm", _TALK, ("epochs",), _TORCH),
    "cnn-bilstm": Recipe("a convolution, then a bidirectional LSTM", "bilstm:cnn_bilstm", _TALK, ("epochs",), _TORCH),
    "coyote-dbn": Recipe(
        "a deep belief network, tuned by coyotes and salps",
        "coyote.dbn:coyote_dbn",
        ("formspring",),
        ("selector", "features", "coyote_trials", "salp_trials", "folds", "epochs"),
        _TORCH,
    ),
    "cnn": _hybrid("a CNN", "cnn"),
    "lstm": _hybrid("an LSTM", "lstm"),
    "cnn-lstm": _hybrid("CNN-LSTM", "cnn_lstm"),
    "lstm-cnn": _hybrid("LSTM-CNN", "lstm_cnn"),
}


def check_extras(name: str) -> None:
    require(f"The recipe {name}", *RECIPES[name].needs)
