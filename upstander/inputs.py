"""The flags that say how to read a file of posts."""

import argparse
from contextlib import AbstractContextManager
from typing import TYPE_CHECKING

from connectors.files.options import Need, Options
from upstander.settings import one_of, setting

if TYPE_CHECKING:
    from connectors.files.reader import PostFile

_COLUMNS = {
    "text": "the column with the text; a number, from 1, says that the file has no header",
    "id": "the column with the id, or none",
    "label": "the column with the label, or none",
    "author": "the column with the author, or none",
    "targets": "the column with the accounts that a post addresses, or none",
    "time": "the column with the time, or none",
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    for field, help in _COLUMNS.items():
        setting(parser, f"--{field}-column", help, metavar="NAME")
    setting(parser, "--bullying-labels", "the labels that mean bullying, with commas between", metavar="LABELS")
    setting(parser, "--date-order", "how to read 01/02/2024", **one_of("day-first", "month-first"))
    setting(
        parser, "--encoding", "an encoding other than UTF-8, UTF-16 or Windows-1252", type=_encoding, metavar="NAME"
    )
    help = "read a table, or one post a line, whatever the file looks like"
    setting(parser, "--input-format", help, **one_of("table", "text"))
    setting(parser, "--sheet", "the one sheet of a workbook to read", metavar="NAME")


def open_file(name: str, args: argparse.Namespace, need: Need = "all") -> AbstractContextManager[PostFile]:
    """Open a path, or "-" for standard input. A column that is not needed is not looked at."""
    from connectors.files.reader import open_posts

    options = Options(
        need=need,
        columns={field: column for field in _COLUMNS if (column := getattr(args, f"{field}_column"))},
        bullying_labels=tuple(filter(str.strip, (args.bullying_labels or "").split(","))),
        date_order=args.date_order,
        encoding=args.encoding,
        format=args.input_format,
        sheet=args.sheet,
    )
    return open_posts(name, options)


def _encoding(name: str) -> str:
    try:
        "text".encode(name)
    except LookupError, UnicodeError:
        raise argparse.ArgumentTypeError(f"{name!r} is not a known encoding: use a name such as cp1251") from None
    return name
