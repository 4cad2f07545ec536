"""The rows of the table: what is trained, under which protocol, and what its paper reports."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from models.recipes.catalogue import RECIPES, Recipe
from models.recipes.options import NGRAMS, SELECTORS, WORD2VEC
from models.recipes.reproduction import protocols as on
from models.recipes.reproduction.protocols import Protocol


class Draws(NamedTuple):
    """How many seeds are run by default. A seed sets the draw, the split and the model."""

    as_published: int
    twin_free: int


TEN, THREE, SLOW, ONCE = Draws(10, 10), Draws(3, 3), Draws(2, 2), Draws(1, 1)


class Experiment(NamedTuple):
    group: str  # the paper, or "best"
    system: str
    recipe: Recipe
    protocol: Protocol
    claim: float | None  # the paper's accuracy, in per cent
    draws: Draws
    options: dict[str, Any]


def _part(recipe: str, builder: str) -> Recipe:
    return RECIPES[recipe]._replace(builder=builder)


def _emotion_stacking() -> Iterator[Experiment]:
    stack = RECIPES["emotion-stacking"]
    bullying = _part("emotion-stacking", "emotion.stacking:bullying_model")
    emotion = _part("emotion-stacking", "emotion.stacking:emotion_model")
    for system, recipe, protocol, classifier, claim in (
        ("emotion-stacking", stack, on.FORMSPRING, "linear-svm", 77.8),
        ("", bullying, on.FORMSPRING, "linear-svm", 72.73),
        ("", bullying, on.FORMSPRING, "polynomial-svm", None),
        ("", bullying, on.FORMSPRING, "knn-3", 54.96),
        ("", bullying, on.FORMSPRING, "knn-5", 50.94),
        ("", bullying, on.FORMSPRING, "naive-bayes", 66.66),
        ("emotion-stacking", stack, on.SEVERITY, "linear-svm", None),
        ("", bullying, on.SEVERITY, "linear-svm", 52.5),
        ("", emotion, on.EMOTION, "linear-svm", 96.6),
        ("", emotion, on.EMOTION, "knn-3", 62.38),
        ("", emotion, on.EMOTION, "knn-5", 71.46),
        ("", emotion, on.EMOTION_WITH_TAGS, "linear-svm", None),
    ):
        name = system or f"{classifier} alone"
        yield Experiment("emotion", name, recipe, protocol, claim, TEN, {"classifier": classifier})


def _trees() -> Iterator[Experiment]:
    voting, alone = RECIPES["tree-voting"], _part("tree-voting", "trees:alone")
    yield Experiment("trees", "tree-voting", voting, on.SOSNET_DISTINCT, 90.41, SLOW, {})
    yield Experiment("trees", "tree-stacking", RECIPES["tree-stacking"], on.SOSNET_DISTINCT, 90.71, SLOW, {})
    for ngrams, claim in (("1", 90), ("1-3", 89)):
        name = f"tree-voting, {ngrams}-grams"
        yield Experiment("trees", name, voting, on.SOSNET_DISTINCT, claim, ONCE, {"ngrams": ngrams})
    claims = {"decision-tree": 87, "random-forest": 88, "xgboost": 86, "naive-bayes": 80.55, "logistic": 85.41}
    for name, figure in claims.items():
        yield Experiment("trees", f"{name} alone", alone, on.SOSNET_DISTINCT, figure, SLOW, {"classifier": name})
    yield Experiment("trees", "tree-voting", voting, on.SOSNET_FOLDS, None, Draws(10, 0), {})


def _bilstm() -> Iterator[Experiment]:
    for name, protocol, claim in (
        ("bilstm", on.SOSNET_FIVE, 99),
        ("cnn-bilstm", on.SOSNET_FIVE, 95),
        ("bilstm", on.TALK, 94.1),
        ("cnn-bilstm", on.TALK, 93),
    ):
        yield Experiment("bilstm", name, RECIPES[name], protocol, claim, SLOW, {})


def _coyote() -> Iterator[Experiment]:
    dbn = RECIPES["coyote-dbn"]
    for share, claim in ((60, 88.473), (75, 98.362), (90, 99.983)):
        yield Experiment("coyote", "coyote-dbn", dbn, on.SHARES[share], claim, SLOW, {})
    for selector, claim in zip(SELECTORS, (66.26, 60.07, 55.47, 52.19), strict=True):
        options = {"selector": selector, "salp_trials": 0}
        yield Experiment("coyote", f"{selector} selection, no salps", dbn, on.SHARES[75], claim, THREE, options)


def _indonesian() -> Iterator[Experiment]:
    for name, claim in (("cnn", None), ("lstm", None), ("cnn-lstm", 79.5), ("lstm-cnn", 79.3)):
        yield Experiment("indonesian", name, RECIPES[name], on.IBROHIM, claim, THREE, {})
    variants: dict[str, dict[str, Any]] = {
        **{f"{ngrams}-grams": {"ngrams": ngrams} for ngrams in NGRAMS if ngrams != "1-2"},
        **{f"Word2Vec of {corpus}": {"word2vec": corpus} for corpus in WORD2VEC if corpus != "joint"},
        "no expansion": {"neighbours": 0},
        **{f"top {most}": {"neighbours": most} for most in (1, 10)},
    }
    for name, options in variants.items():
        yield Experiment("indonesian", f"cnn, {name}", RECIPES["cnn"], on.IBROHIM, None, SLOW, options)


def _best() -> Iterator[Experiment]:
    for builder, protocol, draws, needs in (
        ("sosnet", on.SOSNET, 2, ("xgboost", "torch", "transformers")),
        ("sosnet", on.SOSNET_AGREED, 2, ("xgboost", "torch", "transformers")),
        ("formspring", on.FORMSPRING, 10, ("torch", "transformers")),
        ("ibrohim", on.IBROHIM, 3, ("xgboost",)),
    ):
        recipe = Recipe("", f"best:{builder}", (), (), needs)
        yield Experiment("best", "our best", recipe, protocol, None, Draws(0, draws), {})


EXPERIMENTS = [*_emotion_stacking(), *_trees(), *_bilstm(), *_coyote(), *_indonesian(), *_best()]
