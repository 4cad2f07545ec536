"""Turns columns of cells into posts. CSV, xlsx, Parquet and flat JSON all end here."""

from collections import deque
from collections.abc import Iterable, Sequence
from contextlib import suppress
from itertools import compress, repeat
from typing import Any

from msgspec.structs import force_setattr

from connectors.files import cells
from connectors.files.columns import is_needed
from connectors.files.labels import Labels
from connectors.files.reading import BrokenRow, Reading, Rows, quoted
from connectors.files.times import Times, with_date
from connectors.post import Post
from connectors.x import conventions

Columns = dict[str, Sequence[Any]]

_CONVERTERS = {
    "source": cells.source,
    "author": cells.account,
    "conversation": cells.reference,
    "context": cells.context,
    "language": cells.language,
    "link": cells.optional,
    "repost_of": cells.reference,
    "edit_of": cells.reference,
    "via": cells.via,
}


def assign(posts: list[Post], field: str, values: Iterable[object]) -> None:
    """Fill in one field of posts that nobody else holds yet, at a fraction of the cost of a loop."""
    deque(map(force_setattr, posts, repeat(field), values), maxlen=0)


class Table:
    def __init__(self, positions: dict[str, int], reading: Reading) -> None:
        self.positions = positions  # of the columns that `rows` wants, by their key
        self.labels = Labels(reading)
        self._reading = reading
        self._times = Times(reading)
        self._warned_of_ids = False

    def rows(self, columns: Columns, lines: Sequence[int], numbers: Sequence[int], sound: bool = False) -> Rows:
        """`sound` promises that every text is a string within the limit."""
        if not sound:
            texts = list(map(self._text, columns["text"], lines, strict=False))
            kept = [text is not None for text in texts]
            columns = {key: list(compress(column, kept)) for key, column in {**columns, "text": texts}.items()}
            lines, numbers = list(compress(lines, kept)), list(compress(numbers, kept))
        return Rows(self._posts(columns, lines, numbers), columns.get("label"))

    def transpose(self, rows: Sequence[Sequence[Any]]) -> Columns:
        return {key: [row[at] for row in rows] for key, at in self.positions.items()}

    def _text(self, cell: object, line: int) -> str | None:
        try:
            return cells.text(cell)
        except BrokenRow as reason:
            self._reading.skip(line, str(reason))
            return None

    def _posts(self, columns: Columns, lines: Sequence[int], numbers: Sequence[int]) -> list[Post]:
        ids = self._ids(columns["id"], lines) if "id" in columns else None
        whole = ids is not None and all(ids)
        names: Any = ids if whole else map(str, numbers)
        labels = self.labels.read(columns["label"], lines) if "label" in columns else repeat(None)
        posts = list(map(Post, columns["text"], names, labels, strict=False))
        for field, convert in _CONVERTERS.items():
            if field in columns:
                assign(posts, field, cells.by_value(convert, columns[field]))
        if not whole and (ids or "source" in columns):
            for post, id in zip(posts, ids or repeat(None), strict=False):
                # A row number is no id on a platform: with a source, row 7 of every file would share one key.
                force_setattr(post, *(("id", id) if id else ("source", "")))
        if "kind" in columns:
            kinds = zip(map(cells.kind, columns["kind"]), posts, strict=True)
            assign(posts, "kind", ("post" if kind == "delete" and post.text else kind for kind, post in kinds))
        if "time" in columns or "date" in columns:
            times = columns.get("time") or columns["date"] if posts else []
            if "time" in columns and "date" in columns:
                times = list(map(with_date, columns["date"], times, strict=False))
            assign(posts, "time", self._times.read(times, lines))
        if is_needed("targets", self._reading):
            assign(posts, "targets", map(_targets, posts, columns.get("targets") or repeat(None), strict=False))
        return posts

    def _ids(self, column: Sequence[Any], lines: Sequence[int]) -> Sequence[str | None]:
        with suppress(TypeError):
            joined = "".join(column)
            if not any(sign in joined for sign in ".+ \t\xa0"):
                return column
        if set(map(type, column)) == {int}:
            return list(map(str, column))
        ids = list(map(cells.id, column))
        for at, id in enumerate(ids):
            if id and cells.is_rounded(id):
                ids[at] = None
                if not self._warned_of_ids:
                    self._warned_of_ids = True
                    self._reading.warn(
                        lines[at],
                        f"has the id {quoted(id)}, which a spreadsheet has rounded, so row numbers stand in for "
                        "such ids: export the column as text to keep them",
                    )
        return ids


def _targets(post: Post, cell: object) -> tuple[str, ...]:
    if cell:
        return conventions.targets(post.author, cells.accounts(cell))
    # A post that `watch` saved lists every target that it has.
    if cell is None and "@" in post.text and not post.via and post.source != "bluesky":
        # Corpora hide every handle behind "@user", which would make all their posts one pile-on.
        mentions = (name for name in conventions.mentions_in(post.text) if name.lower() not in ("user", "username"))
        return conventions.targets(post.author, mentions)
    return ()
