"""Reads labels: 0/1, yes/no, CB/NCB, or the names of classes."""

import re
from collections.abc import Sequence
from typing import Any

from connectors.files import cells
from connectors.files.reading import Reading, Rows, quoted
from connectors.files.table import assign

_ATTACKS = {
    *("cb", "bully", "bullying", "cyberbullying", "other_cyberbullying", "harassment", "abuse", "abusive", "attack"),
    *("toxic", "off", "offensive", "hs", "hate", "hateful", "hate_speech", "insult", "threat", "aggression"),
    *("aggressive", "racism", "racist", "sexism", "sexist", "age", "ethnicity", "gender", "religion"),
}
_BULLYING = {"1", "true", "t", "yes", "y", *_ATTACKS}
_HARMLESS = {"0", "false", "f", "no", "n", "not", "none", "normal", "neutral", "neither", "harmless", "clean", "ok"}
# Beside a class called "not bullying", every other class is a kind of bullying.
_NOT_BULLYING = {"ncb", *(f"{no}{gap}{word}" for no in ("no", "not", "non") for gap in ("", "_") for word in _ATTACKS)}
_UNDECIDED = {"unknown", "unsure", "unclear", "maybe", "skip", "unlabelled", "unlabeled", "label"}


def class_name(cell: object) -> str | None:
    """The label as written, or None for an empty cell."""
    name = cells.written(cell).strip()
    return name if name.lower() == "none" else cells.optional(name)


def _plain(name: str) -> str:
    return re.sub(r"[.,]0+$", "", re.sub(r"(?<=\w)[\s-]+", "_", name.strip().casefold()))


class Labels:
    def __init__(self, reading: Reading) -> None:
        self._reading = reading
        self._chosen = set(map(_plain, reading.options.bullying_labels))
        self._open_classes = False
        self._first = True

    def apply(self, rows: Rows) -> Rows:
        """The rows with their labels set, and without those whose label means nothing known."""
        if rows.labels is None:
            return rows
        names = cells.by_value(class_name, rows.labels)
        plain = {name: _plain(name) for name in set(names) if name is not None}
        self._open_classes |= not _NOT_BULLYING.isdisjoint(plain.values())
        meanings: dict[Any, bool | None] = {name: self._meaning(label) for name, label in plain.items()}
        assign(rows.posts, "label", map(meanings.get, names))
        kept = Rows(rows.posts, rows.lines, names)
        if None in meanings.values():
            unclear = [name is not None and meanings[name] is None for name in names]
            kept = self._without(unclear, kept, names)
        self._first = False
        return kept

    def _meaning(self, label: str) -> bool | None:
        if self._chosen:
            return label in self._chosen
        if label in _HARMLESS or label in _NOT_BULLYING:
            return False
        if label in _BULLYING or (self._open_classes and label[0].isalpha() and label not in _UNDECIDED):
            return True
        return None

    def _without(self, unclear: list[bool], rows: Rows, names: Sequence[str | None]) -> Rows:
        mend = "name those that mean bullying with --bullying-labels, or leave labels out with --label-column none"
        # One odd label is a slip in that row. Many are a scheme that is not known.
        if self._first and sum(unclear) > max(1, len(unclear) // 20):
            seen = [quoted(name) for name in dict.fromkeys(names) if name is not None]
            listed = ", ".join(seen[:8]) + (", ..." if len(seen) > 8 else "")
            raise self._reading.error(f"has labels of unclear meaning ({listed}): {mend}")
        kept = []
        for at, skipped in enumerate(unclear):
            if skipped:
                self._reading.skip(rows.lines[at], f"has the unclear label {quoted(names[at])}: {mend}")
            else:
                kept.append(at)
        return Rows([rows.posts[at] for at in kept], [rows.lines[at] for at in kept], [names[at] for at in kept])
