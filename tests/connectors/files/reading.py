import io
import json
from dataclasses import dataclass

import pyarrow as pa
import xlsxwriter
from pyarrow.parquet import write_table

from connectors.files.options import Options
from connectors.files.reader import open_posts


@dataclass
class Result:
    posts: list
    classes: list
    broken: int

    def __getitem__(self, field):
        return [getattr(post, field) for post in self.posts]


def read_file(path, **options):
    posts, classes = [], []
    with open_posts(str(path), Options(**options)) as file:
        for batch in file:
            posts += batch
            classes += file.classes
        return Result(posts, classes, file.broken)


def json_lines(*records):
    return "".join(json.dumps(record) + "\n" for record in records)


def workbook(**sheets):
    content = io.BytesIO()
    with xlsxwriter.Workbook(content, {"in_memory": True, "default_date_format": "yyyy-mm-dd hh:mm"}) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for number, row in rows.items() if isinstance(rows, dict) else enumerate(rows):
                sheet.write_row(number, 0, row)
    return content.getvalue()


def parquet(**columns):
    content = io.BytesIO()
    write_table(pa.table(columns), content)
    return content.getvalue()
