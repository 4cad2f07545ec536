"""Fits a recipe, and writes it into a bundle beside the shipped models of its language."""

import logging
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import msgspec
import numpy as np
from sklearn.metrics import roc_auc_score

from models.bundle import Bundle, Manifest, Source
from models.compiled import Array
from models.detector import Detector
from models.errors import ModelError
from models.fast.stack import FILES
from models.meta import MetaModel
from models.recipes.catalogue import RECIPES
from models.recipes.corpora import Labelled
from models.recipes.options import ATTACK, HARMLESS, Options
from models.recipes.serving import class_chances, recipe_files, stack_inputs
from models.recipes.splits import twin_folds, twin_groups
from models.routing import SHIPPED_BY_LANGUAGE
from models.training.stacking import fit_meta
from models.training.writing import write_bundle
from models.verdict import CATEGORIES, SEVERITIES

log = logging.getLogger(__name__)

FEWEST_OF_A_CLASS = 20
_ALONE = MetaModel({"recipe": 1.0}, 0.0)
_THRESHOLD = 0.5


def own_posts(pairs: Sequence[tuple[str, str]]) -> Labelled:
    """A user's classes are kept if they are all categories or all severities, and each has enough posts."""
    posts = Labelled.of((text, label.strip().lower().removesuffix("_cyberbullying")) for text, label in pairs)
    distinct = Counter(posts.labels[np.unique(twin_groups(posts.texts), return_index=True)[1]].tolist())
    harmless, kinds = distinct.pop(HARMLESS, 0), set(posts.labels) - {HARMLESS}
    if min(harmless, distinct.total()) < FEWEST_OF_A_CLASS:
        raise ModelError(
            f"The file has {distinct.total()} distinct bullying posts and {harmless} harmless ones; "
            f"training needs {FEWEST_OF_A_CLASS} of each, so label more, or name the labels with --label-column."
        )
    named = kinds <= set(CATEGORIES) or kinds <= set(SEVERITIES)
    if named and min(distinct[kind] for kind in kinds) >= FEWEST_OF_A_CLASS:
        return posts
    return Labelled(posts.texts, np.where(posts.labels == HARMLESS, HARMLESS, ATTACK))


def train_recipe(name: str, posts: Labelled, source: Source, options: Options, stack: bool, out: Path) -> Manifest:
    """A fifth of the posts is kept from the recipe, to measure it and to fit the meta-model."""
    recipe = RECIPES[name]
    base = Bundle(SHIPPED_BY_LANGUAGE[recipe.language])
    train, held = map(posts.take, twin_folds(*posts, 5, options.seed)[0])
    model = recipe.build(options._replace(classes=len(set(posts.labels))))
    log.info("Fitting %s on %s posts", name, f"{len(train.texts):,}")
    try:
        model.fit(*train)
    except ValueError as error:  # scikit-learn's, such as for texts with no words
        raise ModelError(f"{name} cannot learn from these posts ({error}); give it more posts with words.") from error

    chances, attacks = class_chances(model, held.texts), held.labels != HARMLESS
    metrics = {
        "accuracy of the recipe, held out": np.mean(model.classes_[np.argmax([*chances.values()], 0)] == held.labels),
        "AUC of the recipe, held out": roc_auc_score(attacks, -chances[HARMLESS]),
    }
    modes = base.manifest.thresholds
    metas = {mode: _stacked(Detector(base, mode), held, chances) if stack else _ALONE for mode in modes}
    manifest = msgspec.structs.replace(
        base.manifest,
        recipe=name,
        seed=options.seed,
        thresholds=dict.fromkeys(modes, _THRESHOLD),
        band=base.manifest.band if stack else None,
        metas=base.manifest.metas | {f"recipe-{mode}": meta for mode, meta in metas.items()},
        metrics={measure: round(float(value), 4) for measure, value in metrics.items()},
        corpora=[source, *base.manifest.corpora],
    )
    files = {file: base.read(file) for file in (base.manifest.files if stack else FILES)}
    return write_bundle(out, manifest, files | recipe_files(model))


def _stacked(base: Detector, held: Labelled, chances: dict[str, Array]) -> MetaModel:
    log.info("Fitting the meta-model of %s mode on %s held-out posts", base.mode, f"{len(held.texts):,}")
    inputs = stack_inputs(chances, base.score(list(held.texts)).score)
    return fit_meta(inputs, (held.labels != HARMLESS).astype(float), np.ones(len(held.texts)))
