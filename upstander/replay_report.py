"""What a replay ends with. Without totals, the posts went to Kafka and nobody waited for the worker."""

import msgspec

from models.evaluation.confusion import Confusion
from review.figures import RunTotals
from upstander.figures import print_confusion


def report(sent: int, broken: int, totals: RunTotals | None) -> dict[str, object]:
    found: dict[str, object] = {"sent": sent, "broken": broken}
    if totals:
        counts = msgspec.structs.asdict(totals)
        found |= {name: value for name, value in counts.items() if not name.endswith(("_positives", "_negatives"))}
        if confusion := _confusion(totals):
            found |= confusion.figures()
    return found


def print_report(sent: int, broken: int, totals: RunTotals | None, queue: str) -> None:
    if totals:
        print(f"{totals.seen:,} posts scored, {totals.flagged:,} flagged, {totals.queued:,} new in the queue {queue}.")
    else:
        print(f"Kafka has {sent:,} posts for the queue {queue}. With --wait, a replay stays for the results.")
    notes = {"Rows left out as broken": broken}
    if totals:
        notes |= {
            "Deletions": totals.deleted,
            "Dead letters": totals.dead_letters,
            "Posts in a language with no model": totals.unsupported_language,
        }
    for name, count in notes.items():
        if count:
            print(f"{name}: {count:,}")
    if totals and (confusion := _confusion(totals)):
        print()
        print_confusion(confusion)


def _confusion(totals: RunTotals) -> Confusion | None:
    counts = (totals.true_positives, totals.false_positives, totals.false_negatives, totals.true_negatives)
    return Confusion(*counts) if any(counts) else None
