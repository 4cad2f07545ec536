"""Lays charts out on a 100 by 100 square, which the template draws as SVG and stretches to fit."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

from review.web.console.text import percent

Series = Mapping[str, Sequence[float | None]]  # None where there is nothing to measure

_GAP = 0.22  # of a column's width


@dataclass
class Chart:
    labels: Sequence[str]
    names: list[str]
    rows: list[list[str]]  # each label's values as text, for tooltips and the table
    ticks: list[str]  # top to bottom
    is_empty: bool
    bars: list[str] = field(default_factory=list)  # one path a series
    totals: list[float] = field(default_factory=list)
    line: str = ""


def columns(labels: Sequence[str], series: Series) -> Chart:
    """Stacked columns, with the first series at the bottom."""
    totals = [sum(value or 0 for value in values) for values in zip(*series.values(), strict=True)]
    chart, top = _frame(labels, series, max(totals, default=0), shares=False)
    width = 100 / len(labels)
    floors = [100.0] * len(labels)
    for values in series.values():
        path = []
        for place, value in enumerate(values):
            if value:
                height = 100 * value / top
                floors[place] -= height
                left, bar = width * (place + _GAP / 2), width * (1 - _GAP)
                path.append(f"M{left:.2f} {floors[place]:.2f}h{bar:.2f}v{height:.2f}h{-bar:.2f}z")
        chart.bars.append("".join(path))
        chart.totals.append(sum(filter(None, values)))
    return chart


def line(labels: Sequence[str], name: str, values: Sequence[float | None], shares: bool = False) -> Chart:
    """One line, broken where there is no value."""
    chart, top = _frame(labels, {name: values}, max((value or 0 for value in values), default=0), shares)
    pen = "M"
    for place, value in enumerate(values):
        if value is not None:
            # The stroke of no length shows a lone point as a dot.
            chart.line += f"{pen}{100 * (place + 0.5) / len(labels):.2f} {100 - 100 * value / top:.2f}h0"
        pen = "M" if value is None else "L"
    return chart


def _frame(labels: Sequence[str], series: Series, highest: float, shares: bool) -> tuple[Chart, float]:
    top = min(_round_up(highest or 1), 1) if shares else _round_up(max(highest, 2))
    show: Callable[[float], str] = percent if shares else "{:,.0f}".format
    rows = [["–" if value is None else show(value) for value in row] for row in zip(*series.values(), strict=True)]
    ticks = [show(top), show(top / 2), show(0)]
    is_empty = not any(value is not None if shares else value for values in series.values() for value in values)
    return Chart(labels, list(series), rows, ticks, is_empty), top


def _round_up(value: float) -> float:
    """The next round number whose half is round too."""
    size = 10 ** math.floor(math.log10(value))
    return next(step * size for step in (1, 2, 4, 6, 8, 10) if step * size >= value)
