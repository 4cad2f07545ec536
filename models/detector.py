"""Turns a batch of texts into verdicts, with no I/O once the bundle is loaded."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from models.bundle import RECIPE, Bundle
from models.compiled import Array
from models.fast.evidence import evidence
from models.fast.heads import CATEGORY, EMOTION, SEVERITY, URGENT
from models.fast.stack import load_heads, meta_inputs, read_inputs
from models.meta import Inputs, logistic
from models.text.folder import blocks
from models.text.language import languages
from models.verdict import DECIMALS, Verdicts


class Detector:
    """A post's verdict depends on nothing but the post. Several threads may score at once."""

    def __init__(self, bundle: Bundle, mode: str) -> None:
        self.bundle, self.mode, self.name = bundle, mode, bundle.manifest.name
        self.heads = load_heads(bundle)
        try:
            self.threshold = bundle.manifest.thresholds[mode]
            self.score([])
        except KeyError as error:
            raise bundle.damaged(f"its manifest does not fit its models at {error}") from error

    @classmethod
    def load(cls, bundle: Path | None = None, mode: str = "accurate") -> "Detector":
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

    def meta_inputs(self, texts: Sequence[str]) -> dict[str, tuple[Array, Inputs]]:
        """For each meta-model of this mode: which of the texts it scores, and its inputs for those."""
        return {"fast": (np.arange(len(texts)), read_inputs(self.heads, texts))}

    def _score_block(self, texts: Sequence[str], tags: Sequence[str | None] | None, threshold: float) -> Verdicts:
        reading = self.heads.read(texts)
        inputs = meta_inputs(reading)
        score = self.bundle.manifest.metas["fast"].probabilities(inputs).round(DECIMALS)
        flagged = score >= threshold
        language, supported = languages(reading.tokens, tags, self.bundle.manifest.language)
        stages = {"emotion": inputs["unhappy-active"].astype(np.float64), "bullying": logistic(inputs["bullying"])}
        return Verdicts(
            flagged=flagged,
            score=score,
            category=_likeliest(reading.worst[CATEGORY]),
            severity=_likeliest(reading.worst[SEVERITY]),
            urgent=flagged & (reading.worst[URGENT] > 0),
            emotion=_likeliest(reading.whole[EMOTION]),
            stages={name: stage.round(DECIMALS) for name, stage in stages.items()},
            evidence=evidence(reading, flagged),
            language=language,
            language_supported=supported,
            model=self.name,
        )


def _likeliest(logits: Array) -> Array:
    return logits.argmax(axis=0).astype(np.uint8)
