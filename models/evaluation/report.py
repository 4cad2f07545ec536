"""The evaluation report: one HTML page that loads nothing and runs nothing."""

import re
from collections.abc import Sequence
from itertools import groupby
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from models.evaluation.confusion import MEASURES, ratio
from models.evaluation.results import Changes, Mistake, Results
from models.evaluation.words import Words

PLOT_SIZE = 260
_THRESHOLDS = (0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95, 0.99)
_EXCERPT, _LEAD_IN = 400, 100  # characters
_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def render(file: str, models: Sequence[Results], changes: Changes, words: Words) -> str:
    pages = Environment(
        loader=FileSystemLoader(Path(__file__).parent),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    pages.filters |= {"ratio": ratio, "count": "{:,}".format, "share": "{:.1%}".format}
    pages.filters |= {"path": _path, "excerpt": _excerpt}
    page = pages.get_template("report.html").render(
        file=file,
        models=models,
        figures=[model.figures() for model in models],
        measures=MEASURES,
        changes=changes,
        thresholds=sorted({*_THRESHOLDS, *(model.threshold for model in models)}),
        words=words.frequent(),
        size=PLOT_SIZE,
    )
    return _UNPRINTABLE.sub("\ufffd", page)


def _path(points: Sequence[tuple[float, float]]) -> str:
    """Points of the unit square as an SVG polyline's, less those that would not show."""
    places = (f"{round(2 * x * PLOT_SIZE) / 2:g},{round(2 * (1 - y) * PLOT_SIZE) / 2:g}" for x, y in points)
    return " ".join(place for place, _ in groupby(places))


def _excerpt(mistake: Mistake) -> list[tuple[str, bool]]:
    """The post, or the part of a long one around its evidence, as runs of text that are evidence or not."""
    text, evidence = mistake.text, mistake.verdict.evidence
    first = max(0, evidence[0][0] - _LEAD_IN) if evidence and len(text) > _EXCERPT else 0
    last = min(len(text), first + _EXCERPT)
    runs = groupby(range(first, last), lambda at: any(start <= at < end for start, end in evidence))
    shown = [("".join(text[at] for at in places), marked) for marked, places in runs]
    return [("…" * (first > 0), False), *shown, ("…" * (last < len(text)), False)]
