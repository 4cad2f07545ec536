"""Prints how verdicts compare with labels."""

from models.evaluation.confusion import Confusion, ratio
from upstander.terminal import print_table


def print_matrix(counts: Confusion, title: str = "") -> None:
    print_table(
        [title, "flagged", "not flagged"],
        [
            ["labelled bullying", f"{counts.true_positives:,}", f"{counts.false_negatives:,}"],
            ["labelled harmless", f"{counts.false_positives:,}", f"{counts.true_negatives:,}"],
        ],
    )


def print_confusion(counts: Confusion) -> None:
    print(f"precision {ratio(counts.precision)}   recall {ratio(counts.recall)}   F1 {ratio(counts.f1)}\n")
    print_matrix(counts)
