"""The papers' corpora, with their own labels. `models.corpora` maps the same files onto the product's policy."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np

from models.bundle import Source
from models.compiled import Array
from models.corpora.abuse import severity_of
from models.corpora.reading import table, unescape
from models.errors import ModelError
from models.recipes import downloads
from models.recipes.downloads import Download
from models.recipes.indonesian.corpora import as_written
from models.recipes.options import ATTACK, HARMLESS

Labels = Iterator[tuple[str, str]]  # each text with its class


class Labelled(NamedTuple):
    texts: Array
    labels: Array

    @classmethod
    def of(cls, pairs: Iterable[tuple[str, str]]) -> Labelled:
        columns = np.array(list(pairs), object).reshape(-1, 2)
        return cls(columns[:, 0], columns[:, 1].astype(str))

    def take(self, rows: Array) -> Labelled:
        return Labelled(self.texts[rows], self.labels[rows])


def _formspring_grades(path: Path) -> Iterator[tuple[str, list[int] | None]]:
    """Bullying by two votes of three, with their grades, or harmless by all three. One vote settles nothing."""
    for post in table(path, "\t"):
        text = f"{unescape(post['ques'])} {unescape(post['ans'] or '')}".strip()
        grades = [post[f"severity{n}"] for n in "123" if post[f"ans{n}"] == "Yes"]
        if len(grades) != 1:
            yield text, [int(grade) for grade in grades if grade.isdigit() and grade != "0"] if grades else None


def formspring(path: Path) -> Labels:
    return ((text, HARMLESS if grades is None else ATTACK) for text, grades in _formspring_grades(path))


def formspring_severity(path: Path) -> Labels:
    for text, grades in _formspring_grades(path):
        if grades is None:
            yield text, HARMLESS
        elif grades:
            yield text, severity_of(grades)


def sosnet(path: Path) -> Labels:
    names = {"not_cyberbullying": HARMLESS, "other_cyberbullying": "other"}
    for post in table(path):
        yield unescape(post["tweet_text"]), names.get(post["cyberbullying_type"], post["cyberbullying_type"])


def sosnet_five(path: Path) -> Labels:
    return ((text, label) for text, label in sosnet(path) if label != "other")


def _sosnet_labels(path: Path) -> dict[str, list[str]]:
    labels = defaultdict(list)
    for text, label in sosnet(path):
        labels[text].append(label)
    return labels


def sosnet_first_copies(path: Path) -> Labels:
    return ((text, labels[0]) for text, labels in _sosnet_labels(path).items())


def sosnet_without_conflicts(path: Path) -> Labels:
    return ((text, labels[0]) for text, labels in _sosnet_labels(path).items() if len(set(labels)) == 1)


def jigsaw(path: Path) -> Labels:
    """Of an enriched sample, only the rows that were drawn at random."""
    for post in table(path):
        if post.get("from_random_sample", "1") == "1":
            yield post["comment_text"], ATTACK if post["toxic"] == "1" else HARMLESS


def ibrohim(path: Path) -> Labels:
    return ((as_written(post["Tweet"]), ATTACK if post["HS"] == "1" else HARMLESS) for post in table(path))


READERS: dict[str, tuple[Download, Callable[[Path], Labels]]] = {
    "formspring": (downloads.FORMSPRING, formspring),
    "formspring-severity": (downloads.FORMSPRING, formspring_severity),
    "sosnet": (downloads.SOSNET, sosnet),
    "sosnet-five": (downloads.SOSNET, sosnet_five),
    "sosnet-first-copies": (downloads.SOSNET, sosnet_first_copies),
    "sosnet-without-conflicts": (downloads.SOSNET, sosnet_without_conflicts),
    "jigsaw-toxic": (downloads.JIGSAW, jigsaw),
    "ibrohim2019": (downloads.IBROHIM, ibrohim),
}


def read_labelled(name: str, data: Path | None) -> tuple[Labelled, Source]:
    download, read = READERS[name]
    posts = Labelled.of(download.read(data, read))
    if len(set(posts.labels)) < 2:
        raise ModelError(f"The corpus {download.name} has only one class; get it again from {download.origin}.")
    return posts, download.source(len(posts.texts))
