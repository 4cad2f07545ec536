"""Turns a batch of texts into verdicts, with no I/O once the bundle is loaded."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from models.bundle import RECIPE, Bundle
from models.compiled import Array
from models.fast.evidence import evidence
from models.fast.heads import CATEGORY, EMOTION, SEVERITY, URGENT, Reading
from models.fast.stack import fast_opinions, load_heads
from models.meta import Inputs, Opinions, logistic
from models.text.folder import blocks
from models.text.language import languages
from models.verdict import DECIMALS, Verdicts

if TYPE_CHECKING:
    from models.context.cascade import Cascade

_URGENT_FROM = -2.2  # a logit, for one chance in ten: a threat left waiting costs more than an insult read early


class Detector:
    """A post's verdict depends on nothing but the post. Several threads may score at once."""

    def __init__(self, bundle: Bundle, mode: str) -> None:
        self.bundle, self.mode, self.name = bundle, mode, bundle.manifest.name
        self.heads = load_heads(bundle)
        self.cascade: Cascade | None = None
        if mode == "accurate" and bundle.manifest.band:
            from models.context.cascade import load_cascade  # fast mode should not wait for ONNX Runtime

            self.cascade = load_cascade(bundle, self.heads.folder)
        try:
            self.threshold = bundle.manifest.thresholds[mode]
            self.score([])
        except KeyError as error:
            raise bundle.damaged(f"its manifest does not fit its models at {error}") from error

    @classmethod
    def load(cls, bundle: Path | None = None, mode: str = "accurate") -> Detector:
        """Serve the bundle in this folder, or the shipped one."""
        opened = Bundle(bundle)
        if RECIPE in opened.manifest.files:
            from models.recipes.serving import RecipeDetector

            return RecipeDetector(opened, mode)
        return cls(opened, mode)

    def score(
        self, texts: Sequence[str], languages: Sequence[str | None] | None = None, threshold: float | None = None
    ) -> Verdicts:
        threshold = self.threshold if threshold is None else threshold
        parts, done = [], 0
        for block in blocks(texts):
            parts.append(self._score_block(block, languages and languages[done : done + len(block)], threshold))
            done += len(block)
        return Verdicts.join(parts)

    def opinions(self, texts: Sequence[str]) -> Opinions:
        """The meta-models' inputs, for fitting them again."""
        return Opinions.join([self._read(block)[1] for block in blocks(texts)])

    def _read(self, texts: Sequence[str]) -> tuple[Reading, Opinions]:
        reading = self.heads.read(texts)
        return self.cascade.read(reading) if self.cascade else (reading, fast_opinions(reading))

    def _score_block(self, texts: Sequence[str], tags: Sequence[str | None] | None, threshold: float) -> Verdicts:
        reading, opinions = self._read(texts)
        score = opinions.probabilities(self.bundle.manifest.metas).round(DECIMALS)
        flagged = score >= threshold
        language, supported = languages(reading.tokens, tags, self.bundle.manifest.language)
        return Verdicts(
            flagged=flagged,
            score=score,
            category=_likeliest(reading.worst[CATEGORY]),
            severity=_likeliest(reading.worst[SEVERITY]),
            urgent=flagged & (reading.worst[URGENT] > _URGENT_FROM),
            emotion=_likeliest(reading.whole[EMOTION]),
            stages={name: stage.round(DECIMALS) for name, stage in _stages(opinions.inputs).items()},
            evidence=evidence(reading, flagged),
            language=language,
            language_supported=supported,
            model=self.name,
        )


def _stages(inputs: Inputs) -> dict[str, Array]:
    logits = {name: inputs[name] for name in ("bullying", "context", "transformer") if name in inputs}
    return {"emotion": inputs["unhappy-active"].astype(np.float64)} | {name: logistic(x) for name, x in logits.items()}


def _likeliest(logits: Array) -> Array:
    return logits.argmax(axis=0).astype(np.uint8)
