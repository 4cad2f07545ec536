"""Sends each post to the model of its language."""

import logging
import threading
from collections.abc import Sequence
from pathlib import Path

import msgspec
import numpy as np

from models.bundle import SHIPPED
from models.compiled import Array
from models.detector import Detector
from models.text.language import primary
from models.verdict import Verdicts

log = logging.getLogger(__name__)

SHIPPED_BY_LANGUAGE = {"en": SHIPPED, "id": SHIPPED.with_name("id")}


class Router:
    """`main` scores every post but those in another language that has a shipped bundle, which loads when first needed.

    `language` stands for a missing tag. With `one_model`, `main` scores everything.
    """

    def __init__(self, bundle: Path | None, mode: str, language: str | None = None, one_model: bool = False) -> None:
        self.mode, self.language = mode, primary(language)
        self.main = self._load(bundle or (SHIPPED if one_model else SHIPPED_BY_LANGUAGE.get(self.language, SHIPPED)))
        self.name, self.threshold = self.main.name, self.main.threshold
        self._routed = set() if one_model else set(SHIPPED_BY_LANGUAGE) - {self.main.bundle.manifest.language}
        self._others: dict[str, Detector] = {}
        self._loading = threading.Lock()

    def score(
        self, texts: Sequence[str], languages: Sequence[str | None] | None = None, threshold: float | None = None
    ) -> Verdicts:
        tags = languages or [None] * len(texts)
        codes = {tag: primary(tag) or self.language for tag in set(tags)}
        if self.language:
            tags = [codes[tag] for tag in tags]
            codes = {code: code for code in codes.values()}
        routed = sorted(self._routed.intersection(codes.values()))
        if not routed:
            return self.main.score(texts, tags, threshold)
        others = {language: self._other(language) for language in routed}
        detectors = [self.main, *others.values()]
        places = {tag: routed.index(code) + 1 if code in routed else 0 for tag, code in codes.items()}
        chosen = np.array([places[tag] for tag in tags])
        shares = [np.flatnonzero(chosen == place).tolist() for place in range(len(detectors))]
        parts = [
            detector.score([texts[row] for row in rows], [tags[row] for row in rows], threshold)
            for detector, rows in zip(detectors, shares, strict=True)
        ]
        merged = _merge(parts, np.argsort(np.argsort(chosen, kind="stable")))
        return msgspec.structs.replace(merged, other_models={code: other.name for code, other in others.items()})

    def _other(self, language: str) -> Detector:
        with self._loading:
            if language not in self._others:
                self._others[language] = self._load(SHIPPED_BY_LANGUAGE[language])
            return self._others[language]

    def _load(self, folder: Path) -> Detector:
        detector = Detector.load(folder, self.mode)
        if terms := detector.bundle.manifest.terms:
            log.warning("The model %s is %s.", detector.name, terms)
        return detector


def _merge(parts: Sequence[Verdicts], order: Array) -> Verdicts:
    """Several models' verdicts as one batch in this order. A stage that a model lacks did not read its posts."""
    stages = dict.fromkeys(name for part in parts for name in part.stages)
    filled = [
        msgspec.structs.replace(part, stages={name: np.full(len(part), np.nan) for name in stages} | part.stages)
        for part in parts
    ]
    joined = Verdicts.join(filled)
    columns = {name: getattr(joined, name) for name in joined.__struct_fields__}
    return msgspec.structs.replace(
        joined,
        **{name: column[order] for name, column in columns.items() if isinstance(column, np.ndarray)},
        stages={name: stage[order] for name, stage in joined.stages.items()},
        language=[joined.language[row] for row in order.tolist()],
    )
