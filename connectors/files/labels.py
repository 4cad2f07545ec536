"""Reads labels: 0/1, yes/no, CB/NCB, or the names of classes."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

from connectors.files import cells
from connectors.files.reading import Reading, listed, quoted

_ATTACKS = {
    *("cb", "bully", "bullying", "cyberbullying", "other_cyberbullying", "harassment", "abuse", "abusive", "attack"),
    *("toxic", "off", "offensive", "hs", "hate", "hateful", "hate_speech", "insult", "threat", "aggression"),
    *("aggressive", "racism", "racist", "sexism", "sexist", "age", "ethnicity", "gender", "religion"),
}
_BULLYING = {"1", "true", "t", "yes", "y", *_ATTACKS}
_HARMLESS = {"0", "false", "f", "no", "n", "not", "none", "normal", "neutral", "neither", "harmless", "clean", "ok"}
# Beside a class called "not bullying", every other class is a kind of bullying.
_NOT_BULLYING = {"ncb", *(f"{no}{gap}{word}" for no in ("no", "not", "non") for gap in ("", "_") for word in _ATTACKS)}
_UNDECIDED = {"unknown", "unsure", "unclear", "maybe", "skip", "unlabelled", "unlabeled", "label", "inf"}


def class_name(cell: object) -> str | None:
    """The label as written, or None for an empty cell."""
    name = cells.written(cell).strip()
    return name if name.lower() == "none" else cells.optional(name)


def _plain(name: str) -> str:
    try:
        return f"{float(name.replace(',', '.')):g}"
    except ValueError:
        return re.sub(r"(?<=\w)[\s-]+", "_", name.strip().casefold())


class Labels:
    def __init__(self, reading: Reading) -> None:
        self._reading = reading
        self._chosen = set(map(_plain, reading.options.bullying_labels))
        self._open_classes = False
        self._first = True

    def read(self, column: Sequence[Any], lines: Sequence[int]) -> Iterator[bool | None]:
        try:
            distinct = set(column)
        except TypeError:  # lists or objects
            return self.read(list(map(cells.written, column)), lines)
        plain = {cell: _plain(name) for cell in distinct if (name := class_name(cell))}
        self._open_classes |= not _NOT_BULLYING.isdisjoint(plain.values())
        meanings = {cell: self._meaning(label) for cell, label in plain.items()}
        if None in meanings.values():
            self._report({cell for cell, meaning in meanings.items() if meaning is None}, column, lines)
        self._first = self._first and not column
        return map(meanings.get, column)

    def _meaning(self, label: str) -> bool | None:
        if self._chosen:
            return label in self._chosen
        if label in _HARMLESS or label in _NOT_BULLYING:
            return False
        if label in _BULLYING or (self._open_classes and label[0].isalpha() and label not in _UNDECIDED):
            return True
        return None

    def _report(self, unclear: set[Any], labels: Sequence[Any], lines: Sequence[int]) -> None:
        mend = "name those that mean bullying with --bullying-labels, or leave labels out with --label-column none"
        found = [(line, label) for line, label in zip(lines, labels, strict=True) if label in unclear]
        # One odd label is a slip in that row. Many are a scheme that is not known.
        if self._first and len(found) > max(1, len(labels) // 20):
            names = list(filter(None, map(class_name, dict.fromkeys(labels))))
            raise self._reading.error(f"has labels of unclear meaning ({listed(names)}): {mend}")
        for line, label in found:
            self._reading.warn(line, f"is kept without its label, since {quoted(class_name(label))} is unclear: {mend}")
