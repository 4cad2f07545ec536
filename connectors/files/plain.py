"""Plain text, with one post a line."""

from collections.abc import Iterator

from connectors.files.lines import Block, decode
from connectors.files.reading import BrokenRow, Reading, Rows
from connectors.files.table import Table


def read_plain(blocks: Iterator[Block], reading: Reading) -> Iterator[Rows]:
    table = Table({"text": 0}, reading)
    for block in blocks:
        texts, lines = [], []
        for line, content in zip(block.lines, block.content.split(b"\n"), strict=False):
            try:
                text = decode(content).removesuffix("\r")
            except BrokenRow as reason:
                reading.skip(line, str(reason))
                continue
            if text.strip():
                texts.append(text)
                lines.append(line)
        yield table.rows({"text": texts}, lines, lines)
