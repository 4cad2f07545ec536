"""Model-labelled hard cases: those expanded from the templates in `cases/`, and the posts composed one by one."""

import random
import re
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from models.corpora.reading import lines
from models.corpora.row import Corpus, Row
from models.verdict import CATEGORIES, EMOTIONS, SEVERITIES

CASES = Path(__file__).with_name("cases")
WRITTEN = TEMPLATED, COMPOSED = "written", "composed"
DRAWS = 50  # for each template; repeats are dropped
DRAWS_WITH_GROUP = 130
CHOICE = re.compile(r"\(([^()]*)\)")
SLOT = re.compile(r"\{(\w+)\}")


class Identity(NamedTuple):
    category: str
    adjective: str
    plural: str


@cache
def identities() -> list[Identity]:
    return [Identity(*line.split(", ")) for line in _entries("groups.txt")]


def written(_data: Path) -> Iterator[Row]:
    pairs = (line.split(": ", 1) for line in _entries("words.txt"))
    words = {slot: [choice.strip() for choice in choices.split(",")] for slot, choices in pairs}
    for template, labels in _labelled(["harmless.txt", "attacks.txt"]):
        yield from _cases(template, labels, words)


def composed(_data: Path) -> Iterator[Row]:
    """A model learns a template's shape along with its label, so these are worded one by one."""
    for path in sorted(CASES.glob("composed/*.txt")):
        for text, labels in _labelled([path]):
            row = _row(text, labels)
            row.test = path.stem == "held-out"
            yield row


def _labelled(names: Iterable[str | Path]) -> Iterator[tuple[str, list[str]]]:
    """Each line, with the words of the heading above it."""
    labels: list[str] = []
    for line in chain.from_iterable(map(_entries, names)):
        if line.startswith("["):
            labels = line.strip("[]").split()
        else:
            yield line, labels


def _row(text: str, labels: list[str], category: str = "other") -> Row:
    row = Row(text, float("attack" in labels), urgent="urgent" in labels)
    row.emotion = next((label for label in labels if label in EMOTIONS), None)
    if row.attack:
        row.severity = next(label for label in labels if label in SEVERITIES)
        row.category = next((label for label in labels if label in CATEGORIES), category)
    return row


def _cases(template: str, labels: list[str], words: dict[str, list[str]]) -> Iterator[Row]:
    chance = random.Random(template)
    for _ in range(DRAWS_WITH_GROUP if re.search("{id}|{groups}|{blanket}|{reclaimed}|{crowd}", template) else DRAWS):
        identity = chance.choice(identities())
        # Both classes get the same trimmings, so that those tell a model nothing.
        trimmed = "{opener} " * (chance.random() < 0.25) + template + " {closer}" * (chance.random() < 0.3)
        text, slots = _expand(trimmed, {**words, "id": [identity.adjective], "groups": [identity.plural]}, chance)
        hate = "attack" in labels and bool(slots & {"id", "groups"})
        row = _row(text, labels, identity.category if hate else "other")
        row.group, row.hate = template, hate or None
        yield row


def _expand(text: str, words: dict[str, list[str]], chance: random.Random) -> tuple[str, set[str]]:
    """One wording of a template, and the slots that went into it."""
    slots: set[str] = set()
    while CHOICE.search(text):
        text = CHOICE.sub(lambda match: chance.choice(match[1].split("|")), text)
    while found := SLOT.findall(text):
        slots.update(found)
        text = SLOT.sub(lambda match: chance.choice(words[match[1]]), text)
    text = re.sub(r"\b([aA]) (?=[aeio]|ugly)", r"\1n ", " ".join(text.split()))
    text = re.sub(r" (?=[,.?!']( |$|m\b))", "", text)
    return text[0].upper() + text[1:] if chance.random() < 0.4 else text, slots


def _entries(name: str | Path) -> list[str]:
    return [line for line in lines(CASES / name) if line and not line.startswith("#")]


CORPORA = tuple(
    Corpus(name, "", "written for Upstander; model-labelled", "as this package", read, tricky=True)
    for name, read in ((TEMPLATED, written), (COMPOSED, composed))
)
