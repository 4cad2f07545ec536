"""The dashboard: the desk's figures as charts."""

from fastapi import Request, Response

from models.verdict import CATEGORIES, EMOTIONS
from review.figures import Dashboard, Span
from review.web.console import charts
from review.web.console.forms import console_router
from review.web.console.rendering import page
from review.web.console.text import clock
from review.web.services import TheDesk

router = console_router()


@router.get("/dashboard")
def dashboard(request: Request, desk: TheDesk, span: Span = "day") -> Response:
    figures = desk.dashboard(span)
    return page(request, "dashboard.html", span=span, figures=figures, stats=figures.stats, charts=_charts(figures))


def _charts(figures: Dashboard) -> dict[str, charts.Chart]:
    periods, step = figures.series, figures.step_seconds
    form = "%d %b" if step >= 86_400 else "%H:%M" if step * len(periods) <= 86_400 else "%d %b %H:%M"
    times = [clock(period.start, form) for period in periods]
    flow = {
        "flagged": [period.flagged for period in periods],
        "not flagged": [period.seen - period.flagged for period in periods],
    }
    rates = [period.flagged / period.seen if period.seen else None for period in periods]
    categories = {name: [period.categories.get(name, 0) for period in periods] for name in CATEGORIES}
    emotions = {name: [period.emotions.get(name, 0) for period in periods] for name in EMOTIONS}
    return {
        "flow": charts.columns(times, flow),
        "flag_rate": charts.line(times, "flagged", rates, shares=True),
        "backlog": charts.line(times, "open posts", [period.backlog for period in periods]),
        "decisions": charts.columns(times, {"decided": [period.decided for period in periods]}),
        "categories": charts.columns(times, categories),
        "emotions": charts.columns(times, emotions),
        "dead_letters": charts.columns(times, {"dead letters": [period.dead_letters for period in periods]}),
    }
