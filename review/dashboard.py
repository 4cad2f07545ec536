"""Figures over time, read from counters that are kept as posts arrive. None of it walks the queue."""

from collections import Counter
from collections.abc import Iterable
from math import sqrt
from typing import Any

import msgspec

from models.verdict import CATEGORIES, EMOTIONS
from review.figures import Agreement, Dashboard, Missed, Period, Preview, Span, Stats
from review.layout import DAY, HOUR, SCORE_BINS
from review.refusals import check_choice
from review.scripts import Scripts
from review.settings import check_threshold

SPANS = {"hour": (60, 60), "day": (HOUR, 24), "week": (DAY, 7), "month": (DAY, 30)}  # seconds a step, and steps
AGES = {"under 1 hour": HOUR, "1 to 6 hours": 6 * HOUR, "6 to 24 hours": DAY, "1 to 7 days": 7 * DAY, "older": 1e12}
PREVIEW_DAYS = 7
TOP_TARGETS = 10


def dashboard(scripts: Scripts, span: Span) -> Dashboard:
    check_choice(span, list(SPANS), "a span")
    keys, counts = scripts.keys, scripts.run("stats")
    stats, now = msgspec.convert(counts, Stats), counts["now"]
    seconds, length = SPANS[span]
    steps = _last_steps(now, seconds, length)
    *flows, decisions = _read_hashes(scripts, [*(f"{keys.series}{seconds}:{step}" for step in steps), keys.agreement])
    return Dashboard(
        stats=stats,
        step_seconds=seconds,
        series=_series([step * seconds for step in steps], flows, stats.pending + stats.claimed),
        backlog_ages=_backlog_ages(scripts, now),
        top_targets=_top_targets(scripts, range(steps[0] * seconds // DAY, int(now // DAY) + 1)),
        agreement=[_agreement(decisions, band) for band in range(10)],
        missed=_missed(decisions["upheld:sample"], decisions["dismissed:sample"], counts.get("unflagged", 0)),
    )


def preview(scripts: Scripts, threshold: float) -> Preview:
    check_threshold(threshold)
    keys, days = scripts.keys, _last_steps(scripts.run("stats")["now"], DAY, PREVIEW_DAYS)
    scores = sum(_read_hashes(scripts, [f"{keys.scores}{day}" for day in days]), Counter[str]())
    flow = sum(_read_hashes(scripts, [f"{keys.series}{DAY}:{day}" for day in days]), Counter[str]())
    [decisions] = _read_hashes(scripts, [keys.agreement])

    def under(counts: Counter[str], prefix: str, limit: float) -> int:
        """A bin that the limit cuts counts in proportion."""
        shares = (min(max(limit * SCORE_BINS - bin, 0), 1) for bin in range(SCORE_BINS))
        return round(sum(share * counts[f"{prefix}{bin}"] for bin, share in enumerate(shares)))

    return Preview(
        threshold=threshold,
        days=PREVIEW_DAYS,
        seen=flow["seen"],
        flagged=flow["flagged"],
        would_flag=scores.total() - under(scores, "", threshold),
        upheld=under(decisions, "upheld:", 1),
        upheld_lost=under(decisions, "upheld:", threshold),
        dismissed=under(decisions, "dismissed:", 1),
        dismissed_spared=under(decisions, "dismissed:", threshold),
    )


def _last_steps(now: float, seconds: int, length: int) -> range:
    last = int(now // seconds)
    return range(last - length + 1, last + 1)


def _each(scripts: Scripts, commands: Iterable[tuple[object, ...]]) -> list[Any]:
    pipeline = scripts.redis.pipeline(transaction=False)
    for command in commands:
        pipeline.execute_command(*command)
    return pipeline.execute()


def _read_hashes(scripts: Scripts, names: list[str]) -> list[Counter[str]]:
    hashes = _each(scripts, (("HGETALL", name) for name in names))
    return [Counter({field.decode(): int(count) for field, count in stored.items()}) for stored in hashes]


def _series(starts: list[int], flows: list[Counter[str]], backlog: int) -> list[Period]:
    """A step holds the change in the backlog, so its size is worked back from the present."""
    backlog -= sum(flow["backlog"] for flow in flows)
    series = []
    for start, flow in zip(starts, flows, strict=True):
        backlog += flow["backlog"]
        series.append(
            Period(
                start=start,
                seen=flow["seen"],
                flagged=flow["flagged"],
                decided=flow["decided"],
                dead_letters=flow["dead_letters"],
                backlog=max(backlog, 0),
                categories={name: flow[name] for name in CATEGORIES},
                emotions={name: flow[name] for name in EMOTIONS},
            )
        )
    return series


def _backlog_ages(scripts: Scripts, now: float) -> dict[str, int]:
    younger = _each(scripts, (("ZCOUNT", scripts.keys.open, now - age, "+inf") for age in AGES.values()))
    return {name: max(count - before, 0) for name, count, before in zip(AGES, younger, [0, *younger], strict=False)}


def _top_targets(scripts: Scripts, days: range) -> list[tuple[str, int]]:
    pipeline = scripts.redis.pipeline(transaction=False)
    for day in days:
        pipeline.zrange(f"{scripts.keys.targets}{day}", 0, 5 * TOP_TARGETS, desc=True, withscores=True)
    totals = Counter[str]()
    for top in pipeline.execute():
        totals.update({name.decode(): int(posts) for name, posts in top})
    return totals.most_common(TOP_TARGETS)


def _agreement(decisions: Counter[str], band: int) -> Agreement:
    bins = range(band * SCORE_BINS // 10, (band + 1) * SCORE_BINS // 10)
    upheld, dismissed = (sum(decisions[f"{state}:{bin}"] for bin in bins) for state in ("upheld", "dismissed"))
    return Agreement(band / 10, (band + 1) / 10, upheld, dismissed)


def _missed(upheld: int, dismissed: int, unflagged: int) -> Missed | None:
    if not (reviewed := upheld + dismissed):
        return None
    z = 1.96
    centre = (upheld + z * z / 2) / (reviewed + z * z)
    margin = z * sqrt(upheld * dismissed / reviewed + z * z / 4) / (reviewed + z * z)
    estimate, low, high = (round(share * unflagged) for share in (upheld / reviewed, centre - margin, centre + margin))
    return Missed(reviewed, upheld, unflagged, estimate, low, high)
