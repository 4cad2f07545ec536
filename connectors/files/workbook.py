"""Excel workbooks. calamine holds a whole sheet in memory, so the size of each is checked first."""

import re
import zlib
from collections.abc import Iterator
from itertools import chain, islice
from typing import Any, BinaryIO
from zipfile import BadZipFile, ZipFile

from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

from connectors.files import cells
from connectors.files.columns import no_column
from connectors.files.exports import table_for
from connectors.files.header import SEARCHED_ROWS, Header, header_in
from connectors.files.options import is_bomb
from connectors.files.reading import Reading, Rows, listed, quoted

MAX_UNPACKED_BYTES = 512 << 20
MAX_CELLS = 20_000_000  # in the rectangle that holds a sheet's content
_BATCH_ROWS = 2000


def read_workbook(file: BinaryIO, reading: Reading) -> Iterator[Rows]:
    try:
        _check_size(ZipFile(file), reading)
        file.seek(0)
        workbook = CalamineWorkbook.from_filelike(file)
        first_row: list[str] = []
        found = False
        for name in _sheet_names(workbook, reading):
            sheet = workbook.get_sheet_by_name(name, load_merged_cells=False)
            rows = sheet.iter_rows() if sheet.start else iter(())
            top = list(islice(rows, SEARCHED_ROWS))
            written = [list(map(cells.written, row)) for row in top]
            first_row = first_row or next(filter(any, written), [])
            if header := header_in(written, reading):
                found = True
                reading.unit = f"sheet {quoted(name)} row"
                yield from _read_sheet(chain(top, rows), sheet.total_height + 1, header, reading)
    except (BadZipFile, CalamineError, zlib.error, EOFError, OSError, RuntimeError, ValueError) as error:
        raise reading.error(f"is a damaged or cut-off workbook ({str(error)[:100]}): save it again") from None
    if first_row and not found:
        raise reading.error(no_column("text", first_row, reading))


def _sheet_names(workbook: CalamineWorkbook, reading: Reading) -> list[str]:
    chosen = reading.options.sheet
    if chosen is None:
        return [sheet.name for sheet in workbook.sheets_metadata if sheet.visible == SheetVisibleEnum.Visible]
    if chosen not in workbook.sheet_names:
        raise reading.error(f"has no sheet {quoted(chosen)}: give one of {listed(workbook.sheet_names)} with --sheet")
    return [chosen]


def _read_sheet(rows: Iterator[list[Any]], height: int, header: Header, reading: Reading) -> Iterator[Rows]:
    table = table_for(header.names, reading)
    numbered = islice(enumerate(rows, 1), header.lines, None)
    filled = ((line, row) for line, row in numbered if any(cell != "" and str(cell).strip() for cell in row))
    while batch := list(islice(filled, _BATCH_ROWS)):
        lines, contents = zip(*batch, strict=True)
        reading.share_done = min(1, lines[-1] / height)
        yield table.rows(table.transpose(contents), lines, reading.number(len(lines)))


def _check_size(archive: ZipFile, reading: Reading) -> None:
    names = archive.namelist()
    if "xl/workbook.xml" not in names:
        inside = next((name for name in names if re.search(r"\btweets?\.js$", name)), None)
        mend = f"unzip it and give {inside}" if inside else "unzip it, or save it as xlsx or CSV"
        raise reading.error(f"is a zip archive, but not an xlsx workbook: {mend}")
    too_large = reading.error(
        f"is past a workbook's limits ({MAX_UNPACKED_BYTES >> 20} MB or 500 times its size unpacked, "
        f"{MAX_CELLS:,} cells a sheet): save it as CSV"
    )
    parts = archive.infolist()
    unpacked_bytes = sum(part.file_size for part in parts)
    if unpacked_bytes > MAX_UNPACKED_BYTES or is_bomb(sum(part.compress_size for part in parts), unpacked_bytes):
        raise too_large
    shared = b"".join(archive.read(name) for name in names if name.lower().endswith("sharedstrings.xml"))
    string_bytes = {b"%d" % at: len(string) for at, string in enumerate(re.split(rb"<(?:\w+:)?si\b", shared)[1:])}
    for name in names:
        sheet = archive.read(name)
        # Each cell that points at a shared string gets its own copy.
        pointers = re.finditer(rb't="s"[^<>]*><(?:\w+:)?v>(\d+)', sheet)
        if _area(sheet) > MAX_CELLS or sum(string_bytes.get(to[1], 0) for to in pointers) > MAX_UNPACKED_BYTES:
            raise too_large


def _area(sheet: bytes) -> int:
    """One value in the far corner is enough to make a sheet of 17 billion cells. A cell with only a style is not."""
    columns, height = set(), 0
    for cell in re.finditer(rb"""\sr=["']([A-Za-z]+)(\d{1,12})["'][^<>/]*>""", sheet):
        columns.add(cell[1])
        height = max(height, int(cell[2]))
    widths = (sum(26**at * (letter & 31) for at, letter in enumerate(column[:8][::-1])) for column in columns)
    return max(widths, default=0) * height
