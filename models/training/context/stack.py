"""Level 2 of the cascade, fitted on the kept rows, which no teacher or student has seen."""

from collections.abc import Collection, Mapping, Sequence

import numpy as np

from models.compiled import Array
from models.context.cascade import LENGTH, PUBLIC_LEEWAY, SETTLED, Cascade
from models.corpora.catalogue import CORPORA
from models.corpora.row import Row
from models.fast.heads import Heads
from models.fast.stack import PUBLIC_HATE
from models.meta import MetaModel, Opinions
from models.text.folder import blocks
from models.training.measures import streams
from models.training.stacking import fit_meta

ESCALATED_SHARE = 0.045  # of any stream of everyday posts. It sets the speed.
SURE = 2.5  # from this logit up, the gate settles a post as an attack
_LEAST_WEIGHT = 0.4  # of a row that the meta-models believe
_LONG_POST = -0.1  # logits for each doubling of its windows: the worst of many looks bad by chance
_EVERYDAY_TIMES = 10  # that an everyday post counts: to be flagged, an attack must outrank nearly all of them


def opinions(heads: Heads, cascade: Cascade, texts: Sequence[str]) -> Opinions:
    return Opinions.join([cascade.read(heads.read(block))[1] for block in blocks(texts)])


def labels(rows: Sequence[Row]) -> tuple[Array, Array]:
    """Each row's label, and its weight, which is 0 where the label is too weak to calibrate on."""
    weights = np.array([0.0 if row.attack is None else row.weight for row in rows])
    return np.array([row.attack or 0.0 for row in rows]), weights * (weights >= _LEAST_WEIGHT)


def pick_band(heads: Heads, files: Mapping[str, bytes], rows: Sequence[Row]) -> tuple[float, float]:
    gate_alone = Cascade(heads.folder, files, (-np.inf, -np.inf))
    everyday = [row for row in rows if CORPORA[row.corpus].everyday]
    inputs = opinions(heads, gate_alone, [row.text for row in everyday]).inputs
    logits = inputs["context"] + inputs["bullying"] - PUBLIC_LEEWAY * (inputs["public"] - inputs[PUBLIC_HATE])
    low = max(np.quantile(stream, 1 - ESCALATED_SHARE) for stream in streams(everyday, logits).values())
    return round(float(low), 3), SURE


def fit_metas(found: Opinions, rows: Sequence[Row], without: Collection[str] = ()) -> dict[str, MetaModel]:
    """They rank with everyday posts counted many times, and are then calibrated together with each counted once."""
    attacks, weights = labels(rows)
    stressed = weights * [_EVERYDAY_TIMES if CORPORA[row.corpus].everyday else 1 for row in rows]
    # Everyday posts can sound violent, and would teach them to mark threats down. Length only tells corpora apart.
    without = {*without, "urgent", LENGTH, PUBLIC_HATE}
    metas = {}
    for name, chosen in found.routes.items():
        unused = {*without, "transformer"} if name == SETTLED else without
        inputs = {key: column for key, column in found.of(name).items() if key not in unused}
        metas[name] = fit_meta(inputs, attacks[chosen], stressed[chosen])
    calibration = fit_meta({"rank": found.logits(metas)}, attacks, weights)
    fixed = {LENGTH: _LONG_POST} if LENGTH in found.inputs else {}
    return {name: _scaled(meta, calibration.weights["rank"], calibration.bias, fixed) for name, meta in metas.items()}


def _scaled(meta: MetaModel, slope: float, shift: float, fixed: dict[str, float]) -> MetaModel:
    weights = {name: round(slope * weight, 6) for name, weight in meta.weights.items()}
    # Hate gets back what it lost for naming a public figure. Fitted, it would double what all politics loses.
    weights[PUBLIC_HATE] = -weights["public"]
    return MetaModel(weights | fixed, round(slope * meta.bias + shift, 6))
