"""Refits a bundle's meta-models and thresholds to moderators' decisions.

Moderators see almost only flagged posts, so their decisions say little about the rest of the stream. The fit is
therefore a small correction to the model in hand, and the threshold follows the old boundary unless the decisions
speak for moving it.
"""

import logging
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

import msgspec
import numpy as np
from scipy.optimize import minimize
from scipy.special import logit
from sklearn.metrics import log_loss, precision_score, recall_score, roc_auc_score
from sklearn.model_selection import StratifiedKFold

from models.bundle import Bundle, Manifest, Source
from models.compiled import Array
from models.detector import Detector
from models.errors import ModelError
from models.meta import MetaModel, logistic
from models.training.writing import write_bundle
from models.verdict import DECIMALS

log = logging.getLogger(__name__)

FEWEST_DECISIONS, FEWEST_OF_EACH = 50, 10
_FOLDS = 5
_SHIFT_SPREAD, _WEIGHT_SPREAD = 2.0, 0.25  # standard deviations of the prior on the correction
_MOST_SHARE, _MOST_EXTRA = 0.25, 0.05  # a weight moves by at most this share of itself, plus this
_FEWEST_BELOW = 20  # sampled posts under the boundary, to justify lowering it


class Decision(NamedTuple):
    upheld: bool
    sampled: bool = False  # the post was drawn at random from the unflagged ones


class Decided(NamedTuple):
    """Every meta-model's inputs side by side, a row a post, with 0 where a meta-model does not score the post."""

    metas: Mapping[str, MetaModel]
    inputs: Array
    owners: Array  # which meta-model scores each post
    logits: Array  # as the bundle stands
    upheld: Array
    sampled: Array

    def take(self, rows: Array) -> Decided:
        return Decided(self.metas, *(column[rows] for column in self[1:]))


class Correction(NamedTuple):
    weights: Array  # to add, in the order of Decided.inputs
    biases: Array  # to add, one a meta-model

    def logits(self, posts: Decided) -> Array:
        return posts.logits + posts.inputs @ self.weights + self.biases[posts.owners]


def train_feedback(bundle: Bundle, decisions: Mapping[str, Decision], out: Path, seed: int) -> Manifest:
    """`decisions` are by text, so that no text is on both sides of a split."""
    texts = sorted(decisions)
    upheld, sampled = np.array([decisions[text] for text in texts], bool).reshape(-1, 2).T
    if len(texts) < FEWEST_DECISIONS or min(upheld.sum(), (~upheld).sum()) < FEWEST_OF_EACH:
        raise ModelError(
            f"There are {upheld.sum()} upheld and {(~upheld).sum()} dismissed posts to learn from, leaving out those "
            f"from X's API and from labelled files; decide at least {FEWEST_DECISIONS}, with {FEWEST_OF_EACH} of each."
        )
    old = bundle.manifest
    metas, thresholds = dict(old.metas), {}
    metrics: dict[str, float] = {}
    for mode, threshold in old.thresholds.items():
        posts = _read(Detector.load(bundle.folder, mode), texts, upheld, sampled)
        before, after = _held_out(posts, threshold, seed)
        for name in before:
            metrics |= {f"{mode}: {name} before": before[name], f"{mode}: {name} after": after[name]}
        if after["log loss"] > before["log loss"]:
            log.warning("In %s mode the refit did worse than the old model on held-out decisions.", mode)
        correction = _fit(posts)
        metas |= _corrected(posts.metas, correction)
        thresholds[mode] = _threshold(posts, correction, threshold)
    manifest = msgspec.structs.replace(
        old,
        recipe="feedback",
        seed=seed,
        metas=metas,
        thresholds=thresholds,
        metrics=metrics,
        corpora=[*old.corpora, Source(f"decisions, over {old.name}", "your moderators", "yours", len(texts))],
    )
    return write_bundle(out, manifest, {name: bundle.read(name) for name in old.files})


def _read(detector: Detector, texts: list[str], upheld: Array, sampled: Array) -> Decided:
    opinions = detector.opinions(texts)
    metas = {name: detector.bundle.manifest.metas[name] for name in opinions.routes}
    blocks, owners, logits = [], np.zeros(len(texts), int), np.zeros(len(texts))
    for owner, (name, rows) in enumerate(opinions.routes.items()):
        inputs = opinions.of(name)
        blocks.append(np.zeros((len(texts), len(metas[name].weights))))
        blocks[-1][rows] = np.stack([inputs[column] for column in metas[name].weights], axis=1)
        owners[rows], logits[rows] = owner, metas[name].logits(inputs)
    return Decided(metas, np.hstack(blocks), owners, logits, upheld, sampled)


def _fit(posts: Decided) -> Correction:
    """One shift for all the meta-models, so that one threshold still fits them, and a bounded change to each weight."""
    weights = np.array([weight for meta in posts.metas.values() for weight in meta.weights.values()])
    owned = posts.owners[:, None] == np.arange(len(posts.metas))
    means = owned.T @ posts.inputs / owned.sum(axis=0).clip(1)[:, None]
    design = np.column_stack([np.ones(len(owned)), posts.inputs - means[posts.owners]])
    stiffness = np.append(_SHIFT_SPREAD, np.full(len(weights), _WEIGHT_SPREAD)) ** -2

    def loss_and_slope(change: Array) -> tuple[float, Array]:
        logits = posts.logits + design @ change
        loss = (np.logaddexp(0, logits) - posts.upheld * logits).sum() + stiffness @ change**2 / 2
        return loss, design.T @ (logistic(logits) - posts.upheld) + stiffness * change

    bounds = [(None, None), *((-most, most) for most in _MOST_SHARE * np.abs(weights) + _MOST_EXTRA)]
    change = minimize(loss_and_slope, np.zeros(len(bounds)), jac=True, bounds=bounds).x
    return Correction(change[1:], change[0] - means @ change[1:])


def _threshold(posts: Decided, correction: Correction, old: float) -> float:
    """The threshold with the best expected F1, among those that let in no posts of a kind that nobody has judged."""
    logits, boundary = correction.logits(posts), logit(np.clip(old, 1e-4, 1 - 1e-4))
    nearest = np.argsort(np.abs(posts.logits - boundary))[: len(logits) // 4]
    # Where the correction took the old boundary. Posts just under it rise more than those above, so the median is low.
    lowest = boundary + np.quantile((logits - posts.logits)[nearest], 0.9)
    # Any other post under the boundary was picked by another model, and is no fair witness.
    below = posts.sampled & (logits >= 0) & (logits < lowest)
    if below.sum() >= _FEWEST_BELOW and posts.upheld[below].mean() > 0.5:
        lowest = np.quantile(logits[below], 0.1)
    chances = np.sort(logistic(logits))[::-1]
    best = np.argmax(chances.cumsum() / (np.arange(1, len(chances) + 1) + chances.sum()))
    # If the best is to flag every decided post, nothing speaks for a higher threshold.
    raised = chances[best + 1] if best + 1 < len(chances) else 0
    return round(float(max(raised, logistic(np.array(lowest)), 10**-DECIMALS)), DECIMALS)


def _held_out(posts: Decided, threshold: float, seed: int) -> tuple[dict[str, float], dict[str, float]]:
    """Results before and after, with each decision predicted by a correction and a threshold fitted without it."""
    scores, flagged = np.empty(len(posts.upheld)), np.empty(len(posts.upheld), bool)
    for seen, unseen in StratifiedKFold(_FOLDS, shuffle=True, random_state=seed).split(posts.inputs, posts.upheld):
        correction = _fit(posts.take(seen))
        scores[unseen] = logistic(correction.logits(posts.take(unseen)))
        flagged[unseen] = scores[unseen] >= _threshold(posts.take(seen), correction, threshold)
    before = logistic(posts.logits)
    return _results(posts.upheld, before, before.round(DECIMALS) >= threshold), _results(posts.upheld, scores, flagged)


def _results(upheld: Array, scores: Array, flagged: Array) -> dict[str, float]:
    results = {
        "log loss": log_loss(upheld, scores),
        "AUC": roc_auc_score(upheld, scores),
        "precision": precision_score(upheld, flagged, zero_division=0),
        "upheld posts kept": recall_score(upheld, flagged),
    }
    return {name: round(float(value), 4) for name, value in results.items()}


def _corrected(metas: Mapping[str, MetaModel], correction: Correction) -> dict[str, MetaModel]:
    changes = iter(correction.weights.tolist())
    return {
        name: MetaModel({column: weight + next(changes) for column, weight in meta.weights.items()}, meta.bias + bias)
        for (name, meta), bias in zip(metas.items(), correction.biases.tolist(), strict=True)
    }
