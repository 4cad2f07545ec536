"""Stores a fitted recipe in a bundle, and serves it."""

from collections.abc import Sequence
from copy import deepcopy
from io import BytesIO
from typing import Any

import joblib
import msgspec
import numpy as np
from scipy.special import logit
from sklearn.pipeline import Pipeline

from models.bundle import RECIPE, Bundle
from models.compiled import Array
from models.detector import Detector
from models.meta import Opinions, logistic
from models.recipes.catalogue import RECIPES
from models.recipes.extras import require
from models.recipes.neural.classifier import NetworkClassifier
from models.recipes.options import HARMLESS
from models.verdict import CATEGORIES, DECIMALS, SEVERITIES, Verdicts

NETWORK = "network.onnx"
_BLOCK = 1000  # posts at a time, since some recipes make dense arrays of them
_SUREST = 1 - 10**-DECIMALS / 4  # rounds to 1, and has a logit


def recipe_files(model: Any) -> dict[str, bytes]:
    files, pickled = {}, BytesIO()
    if isinstance(model, Pipeline) and isinstance(model[-1], NetworkClassifier):
        model = deepcopy(model)
        files[NETWORK] = vars(model[-1]).pop("graph_")
    joblib.dump(model, pickled, compress=3)
    return files | {RECIPE: pickled.getvalue()}


def load_recipe(bundle: Bundle) -> Any:
    """This runs code from the bundle, as any pickle can."""
    if recipe := RECIPES.get(bundle.manifest.recipe):
        require(f"The bundle at {bundle.folder}", *{"xgboost", "Sastrawi"}.intersection(recipe.needs))
    pickled = BytesIO(bundle.read(RECIPE))
    try:
        model = joblib.load(pickled)
    except Exception as error:  # a pickle from other versions of its libraries can fail in any way
        raise bundle.damaged(f"{RECIPE} does not load with the packages installed here: {error}") from error
    if NETWORK in bundle.manifest.files:
        model[-1].graph_ = bundle.read(NETWORK)
    return model


def class_chances(model: Any, texts: Sequence[str] | Array) -> dict[str, Array]:
    column = np.array(texts, object)
    blocks = [model.predict_proba(column[at : at + _BLOCK]) for at in range(0, len(column), _BLOCK)]
    return dict(zip(model.classes_, np.concatenate([np.empty((0, len(model.classes_))), *blocks]).T, strict=True))


def stack_inputs(chances: dict[str, Array], base_scores: Array) -> dict[str, Array]:
    scores = {"recipe": 1 - chances[HARMLESS], "base": base_scores}
    return {name: logit(score.clip(1 - _SUREST, _SUREST)) for name, score in scores.items()}


class RecipeDetector(Detector):
    """The recipe decides the flag, alone or with the bundle's other models, and names the classes that it knows.

    Emotion, urgency and evidence come from the other models.
    """

    def __init__(self, bundle: Bundle, mode: str) -> None:
        self.recipe, self._meta_name = load_recipe(bundle), f"recipe-{mode}"
        meta = bundle.manifest.metas.get(self._meta_name)
        self._base = Detector(bundle, mode if meta and "base" in meta.weights else "fast")
        self.bundle, self.mode, self.name = bundle, mode, bundle.manifest.name
        if not meta or mode not in bundle.manifest.thresholds:
            raise bundle.damaged(f"its manifest has no {mode} mode")
        self._meta, self.threshold = meta, bundle.manifest.thresholds[mode]

    def score(
        self, texts: Sequence[str], languages: Sequence[str | None] | None = None, threshold: float | None = None
    ) -> Verdicts:
        base = self._base.score(texts, languages, threshold=0)  # so that every post has its evidence
        chances = class_chances(self.recipe, texts)
        inputs = stack_inputs(chances, base.score)
        score = self._meta.probabilities(inputs).round(DECIMALS)
        flagged = score >= (self.threshold if threshold is None else threshold)
        stages = base.stages if "base" in self._meta.weights else {}
        return msgspec.structs.replace(
            base,
            flagged=flagged,
            score=score,
            category=_likeliest(CATEGORIES, chances, base.category),
            severity=_likeliest(SEVERITIES, chances, base.severity),
            urgent=base.urgent & flagged,
            stages=stages | {"recipe": logistic(inputs["recipe"]).round(DECIMALS)},
            evidence=base.evidence * flagged[:, None, None],
        )

    def opinions(self, texts: Sequence[str]) -> Opinions:
        inputs = stack_inputs(class_chances(self.recipe, texts), self._base.score(texts).score)
        return Opinions(inputs, {self._meta_name: np.ones(len(texts), bool)})


def _likeliest(names: Sequence[str], chances: dict[str, Array], otherwise: Array) -> Array:
    if chances.keys().isdisjoint(names):
        return otherwise
    table = np.stack([chances.get(name, np.zeros(len(otherwise))) for name in names])
    return np.where(table.any(axis=0), table.argmax(axis=0), otherwise).astype(np.uint8)
