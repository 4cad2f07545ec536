"""Prints tables and JSON Lines. A post's text stays text."""

import re
import sys
from collections.abc import Iterable, Sequence

# C0 and C1 controls move the cursor or start escape sequences; the others break or reorder the line.
_CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069]")


def harmless(text: str) -> str:
    """The text on one line, with each control character spelled out."""
    return _CONTROLS.sub(lambda found: " " if found[0] in "\t\r\n" else ascii(found[0])[1:-1], text)


def print_table(columns: Sequence[str], rows: Iterable[Sequence[object]], wrap: str = "text") -> None:
    """Only the column named `wrap` is folded to fit, so that ids can be copied whole."""
    from rich import box
    from rich.cells import cell_len
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    cells = [["" if cell is None else harmless(str(cell)) for cell in row] for row in rows]
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    needed = 0
    for name, *values in zip(columns, *cells, strict=True):
        table.add_column(Text(name), no_wrap=name != wrap, overflow="fold")
        needed += 2 + (36 if name == wrap else max(map(cell_len, [name, *values])))
    for row in cells:
        table.add_row(*map(Text, row))
    console = Console()
    console.width = max(console.width if console.is_terminal else 140, needed)
    console.print(table)


def print_json(records: Iterable[object]) -> None:
    import msgspec

    sys.stdout.flush()
    sys.stdout.buffer.write(msgspec.json.Encoder().encode_lines(list(records)))
