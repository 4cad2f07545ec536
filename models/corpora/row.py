"""A training row, and the description of the corpus that it comes from."""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

import msgspec


class Row(msgspec.Struct, omit_defaults=True, gc=False):
    """One text with whatever its corpus knows about it. None means unknown."""

    text: str
    attack: float | None = None  # 1 is an attack and 0 is harmless; between them the annotators were split
    weight: float = 1.0  # how far `attack` can be trusted
    doubtful: bool = False  # the corpus asked another question, so a teacher may overrule `attack`
    hate: bool | None = None  # attacks people for their identity
    urgent: bool | float | None = None  # a threat of violence or an urging to suicide; a teacher gives its chance
    category: str | None = None
    severity: str | None = None
    emotion: str | None = None
    spans: list[tuple[int, int]] | None = None  # the characters that make it an attack
    group: str = ""  # rows of one group stay on one side of any split
    test: bool = False  # in the corpus's official test split, so never trained on
    corpus: str = ""
    grade: int | None = None  # model-labelled, from 0 for harmless to 4 for a grave attack
    public: bool | None = None  # model-labelled: it is aimed at a public figure, a political side or an institution


class Corpus(NamedTuple):
    name: str
    path: str  # a file or folder under the data folder; empty for the cases that ship with the package
    credit: str
    licence: str
    read: Callable[[Path], Iterator[Row]]
    everyday: bool = False  # unselected posts, as a live stream would bring them
    tricky: bool = False  # written to fool models, so a model's opinion of it counts for little
