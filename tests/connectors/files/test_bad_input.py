import gzip
import io
import json
import random
import re
import tracemalloc
import zipfile

import pytest
import xlsxwriter

from connectors.errors import ConnectorError
from connectors.files.options import MAX_RECORD_BYTES, Options
from connectors.files.reader import open_posts
from connectors.post import MAX_TEXT_CHARS
from tests.connectors.files.reading import json_lines, parquet, read_file, workbook

LONG = b"a" * (MAX_TEXT_CHARS + 1)
BROKEN_JSON = {
    "is not valid JSON": b'{"text": "cut" "off"}',
    "lone surrogate": rb'{"text": "\ud83d"}',
    "--encoding": b'{"text": "\xff"}',
    "limit of 100,000": b'{"text": "%b"}' % LONG,
    "nested deeper": b'{"text": "a", "more": %b%b}' % (b"[" * 300_000, b"]" * 300_000),
    "has no text": b'{"text": null}',
    "no text column": b'{"id": "2"}',
    "not a string": b'{"text": ["a"]}',
    "not a JSON object": b"17",
    "not in the shape": b'{"id_str": "2", "user": {}}',
}
BROKEN_CSV = {
    "3 fields where the header has 2": b"2,a,b",
    "4 fields where": b'2,"two\nlines",b,c',
    "1 field where": b"2",
    "never closed": b'2,"open',
    "--encoding": b"2,\xff",
    "limit of 100,000": b"2," + LONG,
}


def assert_only_line_3_is_lost(result, reason, caplog, count=2):
    assert (result["text"], result.broken) == (["é"] + ["a, b"] * (count - 1), 1)
    assert re.search(f"posts: line 3 .*{reason}", caplog.text)
    assert "1 broken row was skipped" in caplog.text


@pytest.mark.parametrize("reason", BROKEN_JSON)
def test_a_broken_json_line_is_reported_and_the_others_go_through(read, reason, caplog):
    result = read(b'\n{"text": "\xc3\xa9"}\n%b\n{"text": "a, b"}\n' % BROKEN_JSON[reason])
    assert_only_line_3_is_lost(result, reason, caplog)
    assert result["id"] == ["1", "3"]


@pytest.mark.parametrize("reason", BROKEN_JSON)
def test_a_broken_element_of_an_array_spoils_no_other(read, reason, caplog):
    result = read(b'[\n{"text": "\xc3\xa9"},\n%b, {"text": "a, b"}]' % BROKEN_JSON[reason])
    assert_only_line_3_is_lost(result, reason, caplog)


@pytest.mark.parametrize("rows_after", [1, 60_000])
@pytest.mark.parametrize("reason", BROKEN_CSV)
def test_a_broken_csv_row_is_reported_and_the_others_go_through(read, reason, rows_after, caplog):
    result = read(b"id,text\n1,\xc3\xa9\n%b\n" % BROKEN_CSV[reason] + b'3,"a, b"\n' * rows_after)
    assert_only_line_3_is_lost(result, reason, caplog, 1 + rows_after)


def test_a_quote_that_nothing_closes_swallows_no_row(read):
    result = read('id,text\n1,"open\n' + "2,an ordinary line of some length\n" * 50_000)
    assert (len(result.posts), result.broken) == (50_000, 1)


def test_a_broken_first_line_does_not_hide_the_format(read):
    result = read('t": "cut"}\n' + json_lines({"text": "a"}, {"text": "b"}))
    assert (result["text"], result.broken) == (["a", "b"], 1)


def test_lines_are_counted_through_line_breaks_in_posts(read, caplog):
    read("id,text,label\n" + '1,"two\nlines",0\n' * 40_000 + "2,a,odd\n" + '1,"two\nlines",0\n' * 20_000 + "broken\n")
    assert "line 80002 is kept without" in caplog.text
    assert "line 120003 has 1 field" in caplog.text


def test_a_sheets_rows_are_reported_by_the_number_that_excel_shows(read, caplog):
    read(workbook(Posts={2: ["text", "time"], 5: ["a", "soon"]}))
    assert "sheet 'Posts' row 6 is kept without its time" in caplog.text


def test_a_flood_of_broken_rows_is_summarised(read, caplog):
    result = read('{"text": "a"}\n' + "nonsense\n" * 5000)
    assert (result.broken, len(caplog.records)) == (5000, 22)
    assert "5,000 broken rows were skipped" in caplog.text


@pytest.mark.parametrize("write", [lambda records: json_lines(*records), json.dumps], ids=["lines", "array"])
@pytest.mark.parametrize("pack", [gzip.compress, bytes], ids=["gzip", "plain"])
def test_a_cut_off_file_gives_every_whole_post_and_is_reported(read, write, pack):
    texts = [f"post {number}" for number in range(2000)]
    content = pack(write([{"text": text} for text in texts]).encode())
    result = read(content[: len(content) // 2 + 3])
    assert len(result.posts) > 500
    assert (result["text"], result.broken) == (texts[: len(result.posts)], 1)


def peak_bytes_of_reading(path):
    tracemalloc.start()
    try:
        with open_posts(str(path), Options()) as file:
            return sum(map(len, file)), file.broken, tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize(
    "form", ['{"text": "a"}\n{"text": "%s"}\n{"text": "b"}', '[{"text": "a"},{"text": "%s"},{"text": "b"}]', "a\n%s\nb"]
)
def test_a_record_past_the_limit_is_skipped_without_being_held(tmp_path, form, caplog):
    (tmp_path / "posts").write_text(form % ("x" * 4 * MAX_RECORD_BYTES))
    posts, broken, peak = peak_bytes_of_reading(tmp_path / "posts")
    assert (posts, broken) == (2, 1)
    assert peak < 1.5 * MAX_RECORD_BYTES
    assert "longer than the limit of 16 MB" in caplog.text


def test_a_large_array_is_not_held_in_memory(tmp_path):
    (tmp_path / "posts").write_text(json.dumps([{"text": "word " * 1000}] * 8000))
    posts, _, peak = peak_bytes_of_reading(tmp_path / "posts")
    assert posts == 8000
    assert peak < 5 << 20


def zipped(name, content):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(name, content)
    return packed.getvalue()


def far_corner():
    content = io.BytesIO()
    with xlsxwriter.Workbook(content, {"in_memory": True}) as book:
        sheet = book.add_worksheet()
        sheet.write("A1", "text")
        sheet.write("XFD1048576", "far")
    return content.getvalue()


REFUSED = {
    "500 times its size: if you trust": lambda: gzip.compress(b"a" * (40 << 20)),
    "500 times its size unpacked": lambda: zipped("xl/workbook.xml", b" " * (40 << 20)),
    "20,000,000 cells": far_corner,
    "512 MB": lambda: workbook(Posts=[["text"], *[["a" * 32_000] * 20] * 1000]),
    "unzip it and give data/tweets.js": lambda: zipped("data/tweets.js", ""),
    "cut-off workbook": lambda: workbook(Posts=[["text"], ["a"]])[:-50],
    "cut-off Parquet": lambda: parquet(text=["a"])[:-50],
    "gzip data is damaged": lambda: b"\x1f\x8b" + b"nonsense" * 5,
    "is a picture": lambda: b"\x89PNG\r\n",
    "is a document": lambda: b"%PDF-1.7\n",
    "is HTML or XML": lambda: b"<!DOCTYPE html>\n",
    "is not text": lambda: random.Random(1).randbytes(5000),
    "name its encoding with --encoding": lambda: "id,text\n1,hello\n".encode("utf-16-le"),
}


@pytest.mark.parametrize("message", REFUSED)
def test_a_bomb_or_the_wrong_kind_of_file_is_refused_with_its_cause(read, message):
    with pytest.raises(ConnectorError, match=message):
        read(REFUSED[message]())


def test_a_path_that_is_no_file_is_refused(tmp_path):
    with pytest.raises(ConnectorError, match="is a folder"):
        read_file(tmp_path)
    with pytest.raises(ConnectorError, match="No such file"):
        read_file(tmp_path / "missing.csv")


@pytest.mark.parametrize("content", ["", "\n\n", "[]", "id,text\n"])
def test_a_file_with_no_rows_says_so(read, content, caplog):
    assert read(content, "posts.csv").posts == []
    assert "holds no posts" in caplog.text
