"""The desk's records as tables."""

from collections.abc import Sequence
from datetime import datetime

from msgspec import Struct
from msgspec.structs import asdict

from review.figures import Dashboard, Preview
from review.records import AuditEntry, Case, Item, Letter, Settings
from upstander.terminal import print_table

_EXCERPT_CHARS = 280
_TIMES = ("time", "queued_at", "lease_until")


def print_items(items: Sequence[Item]) -> None:
    rows = [(item.id, _standing(item), f"{item.score:.2f}", _kind(item), item.case, _excerpt(item)) for item in items]
    print_table(("id", "state" if items[0].priority is None else "priority", "score", "kind", "case", "text"), rows)


def print_pulled(items: Sequence[Item]) -> None:
    """In full, since these are about to be judged."""
    rows = []
    for item in items:
        rows.append((item.id, _kind(item), item.text))
        if item.context:
            rows.append(("", "answers", item.context))
        rows.append(("", "why", "; ".join(item.why)))
    print_table(("id", "kind", "text"), rows)


def print_cases(cases: Sequence[Case]) -> None:
    rows = [(case.id, case.priority, case.kind, f"{case.open:,}", case.summary) for case in cases]
    print_table(("case", "priority", "kind", "open", "summary"), rows, wrap="summary")


def print_audit(entries: Sequence[AuditEntry]) -> None:
    rows = [(_when(one.time), one.action, one.moderator, one.post, one.case, one.category, one.note) for one in entries]
    print_table(("time", "action", "moderator", "post", "case", "category", "note"), rows, wrap="note")


def print_letters(letters: Sequence[Letter]) -> None:
    rows = []
    for letter in letters:
        rows += [(_when(letter.time), letter.origin, letter.reason), ("", "payload", _short(letter.payload, "removed"))]
    print_table(("time", "origin", "reason"), rows, wrap="reason")


def print_fields(record: Struct) -> None:
    shown = {name: _value(name, value) for name, value in asdict(record).items()}
    print_table(("name", "value"), [(name.replace("_", " "), text) for name, text in shown.items() if text], "value")


def print_settings(settings: Settings) -> None:
    rows = [
        ("threshold", settings.threshold or "the model's own"),
        ("sample rate", f"{settings.sample_rate:g}"),
        ("retention days", f"{settings.retention_days:g}"),
        ("webhook", settings.webhook_url or "off"),
    ]
    print_table(("setting", "value"), rows, wrap="value")


def print_preview(preview: Preview) -> None:
    rows = [
        (f"flagged, of {preview.seen:,} seen in {preview.days} days", preview.flagged, preview.would_flag),
        ("upheld", preview.upheld, preview.upheld - preview.upheld_lost),
        ("dismissed", preview.dismissed, preview.dismissed - preview.dismissed_spared),
    ]
    columns = ("posts", "as it was", f"at {preview.threshold:g}")
    print_table(columns, [(name, f"{now:,}", f"{then:,}") for name, now, then in rows])


def print_report(dashboard: Dashboard) -> None:
    print_table(("waiting", "posts"), [(age, f"{posts:,}") for age, posts in dashboard.backlog_ages.items()])
    if dashboard.top_targets:
        print()
        print_table(("target, in 30 days", "posts"), [(name, f"{posts:,}") for name, posts in dashboard.top_targets])
    if bands := [band for band in dashboard.agreement if band.upheld or band.dismissed]:
        print()
        rows = [(f"{band.low:.1f} to {band.high:.1f}", f"{band.upheld:,}", f"{band.dismissed:,}") for band in bands]
        print_table(("score", "upheld", "dismissed"), rows)
    if missed := dashboard.missed:
        print(
            f"\nOf {missed.unflagged:,} unflagged posts, about {missed.estimate:,} would be upheld "
            f"(95%: {missed.low:,} to {missed.high:,}), going by a sample of {missed.reviewed:,}."
        )


def _standing(item: Item) -> str:
    return item.state if item.priority is None else f"{item.priority:.1f}"


def _kind(item: Item) -> str:
    return "sample" if item.sample else f"{item.category}, {'URGENT' if item.urgent else item.severity}"


def _excerpt(item: Item) -> str:
    return _short(item.text, item.removed)


def _short(text: str | None, why_none: str | None) -> str:
    if text is None:
        return f"({why_none})"
    return text if len(text) <= _EXCERPT_CHARS else text[:_EXCERPT_CHARS] + "…"


def _when(seconds: float) -> str:
    return f"{datetime.fromtimestamp(seconds).astimezone():%Y-%m-%d %H:%M:%S %Z}"


def _value(name: str, value: object) -> str:
    """Empty for what is not worth a row."""
    if value is None or isinstance(value, bool):
        return "yes" if value else ""
    if isinstance(value, int | float):
        return _when(value) if name in _TIMES else f"{value:,}".removesuffix(".0")
    if isinstance(value, Struct):
        value = asdict(value)
    if isinstance(value, dict):
        return ", ".join(f"{part} {text}" for part, entry in value.items() if (text := _value(part, entry)))
    return "; ".join(map(str, value)) if isinstance(value, list | tuple) else str(value)
