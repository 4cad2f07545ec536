"""Files of made-up posts, and what a queue holds after them."""

import csv
import json
import random

from tests.servers import ROOT

EXAMPLE = ROOT / "examples/posts.csv"
ATTACK = "you are a stupid ugly idiot and everyone hates you"
HARMLESS = "the tomatoes in the garden are finally ripe"


def example_rows():
    with EXAMPLE.open(newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


def write_posts(path, count):
    """Labelled JSON Lines: the example's texts again and again, with ids of their own."""
    rows = random.Random(0).choices(example_rows(), k=count)
    lines = (json.dumps({"id": str(n), "text": row["text"], "label": int(row["label"])}) for n, row in enumerate(rows))
    path.write_text("\n".join(lines) + "\n")
    return path


def stats(upstander, *flags):
    return upstander.json("queue", "stats", *flags)[0]


def contents(upstander, *flags):
    """The counters and every queued post, without the times of arrival."""
    counters = stats(upstander, *flags)
    items = upstander.json("queue", "list", "--count", max(1, counters["pending"]), *flags)
    assert len(items) == counters["pending"]
    names = ("seen", "flagged", "pending", "claimed", "decided", "dead_letters")
    return {name: counters[name] for name in names}, sorted((item["id"], item["text"], item["score"]) for item in items)
