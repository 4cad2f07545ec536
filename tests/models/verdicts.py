"""Verdicts made from plain scores, for tests that need no model."""

import numpy as np

from models.verdict import CATEGORIES, EMOTIONS, MAX_EVIDENCE, SEVERITIES, Verdicts


def verdicts_from(
    scores, threshold=0.5, category="other", severity="middle", emotion="unhappy-active", urgent=False, language="en"
):
    """Each option after `threshold` is one value for every post, or a list with one for each."""
    score = np.array(scores, np.float64)
    flagged = score >= threshold

    def column(value):
        return value if isinstance(value, list) else [value] * len(score)

    def indexes(value, names):
        return np.array([names.index(name) for name in column(value)], np.uint8)

    evidence = np.zeros((len(score), MAX_EVIDENCE, 2), np.int32)
    evidence[flagged, 0] = 0, 3
    return Verdicts(
        flagged=flagged,
        score=score,
        category=indexes(category, CATEGORIES),
        severity=indexes(severity, SEVERITIES),
        urgent=np.array(column(urgent), bool) & flagged,
        emotion=indexes(emotion, EMOTIONS),
        stages={"emotion": score, "bullying": score},
        evidence=evidence,
        language=column(language),
        language_supported=np.array([name == "en" for name in column(language)], bool),
        model="en-test",
    )
