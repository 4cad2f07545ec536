"""A file of posts, opened: the one way in to this package."""

import logging
import os
import stat
import sys
from collections.abc import Generator, Iterator, Sequence
from contextlib import closing, contextmanager
from itertools import chain, islice
from pathlib import Path
from typing import BinaryIO

from connectors.errors import ConnectorError
from connectors.files.cells import by_value
from connectors.files.formats import read_rows
from connectors.files.labels import class_name
from connectors.files.options import Options
from connectors.files.reading import Reading, Rows
from connectors.files.stream import CutOff, Source
from connectors.post import Post

log = logging.getLogger(__name__)

MAX_BATCH_POSTS = 5000
_PATIENCE = 1000  # broken rows before the first post that are held back, in case it is the wrong file


class PostFile:
    """Iterate once, for lists of posts in the file's order. The same file always gives the same posts."""

    def __init__(self, file: BinaryIO, path: Path | None, reading: Reading) -> None:
        status = os.fstat(file.fileno())
        self.name = reading.name
        self.size = status.st_size if stat.S_ISREG(status.st_mode) else None
        self._labels: Sequence[object] = ()
        self._reading = reading
        self._source = Source(file.fileno())
        self._rows = self._read(read_rows(file, self._source, path, reading))
        self._first = list(islice(self._rows, 1))  # so that the wrong kind of file is refused at once

    @property
    def position(self) -> int:
        """Bytes read. Parquet and xlsx are not read in order, and tell what share of their rows is done."""
        share = self._reading.share_done
        return int(share * self.size) if share is not None and self.size else self._source.position

    @property
    def broken(self) -> int:
        return self._reading.broken

    @property
    def classes(self) -> list[str | None]:
        """For the latest list of posts, each label as it is written. Empty if there is no label column."""
        return by_value(class_name, self._labels)

    def __iter__(self) -> Iterator[list[Post]]:
        first, self._first = self._first, []
        for rows in chain(first, self._rows):
            if len(rows.posts) <= MAX_BATCH_POSTS:
                self._labels = rows.labels or ()
                yield rows.posts
                continue
            for start in range(0, len(rows.posts), MAX_BATCH_POSTS):
                self._labels = (rows.labels or ())[start : start + MAX_BATCH_POSTS]
                yield rows.posts[start : start + MAX_BATCH_POSTS]

    def close(self) -> None:
        self._rows.close()

    def _read(self, batches: Iterator[Rows]) -> Generator[Rows]:
        reading = self._reading
        has_posts = False
        try:
            for rows in batches:
                has_posts = has_posts or bool(rows.posts)
                if has_posts or reading.broken > _PATIENCE:
                    reading.log_problems()
                if rows.posts:
                    yield rows
        except CutOff as reason:
            reading.skip(1, str(reason))
        if not has_posts and reading.broken:
            raise reading.error(f"has no post that can be read; {reading.first_problem}")
        if not has_posts:
            log.warning("%s holds no posts", self.name)
        reading.log_summary()


@contextmanager
def open_posts(name: str, options: Options) -> Iterator[PostFile]:
    """`name` is a path, or "-" for standard input."""
    path = None if name == "-" else Path(name)
    try:
        file = path.open("rb") if path else os.fdopen(sys.stdin.fileno(), "rb", closefd=False)
    except IsADirectoryError:
        raise ConnectorError(f"{name} is a folder: give the files in it, or an X archive's data/tweets.js") from None
    except OSError as error:
        raise ConnectorError(f"{name} cannot be opened ({error.strerror}): check the path") from None
    with file, closing(PostFile(file, path, Reading(name if path else "standard input", options))) as posts:
        yield posts
