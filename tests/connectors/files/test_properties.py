import csv
import io
import json
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

import msgspec
from hypothesis import given, settings
from hypothesis import strategies as st

from connectors.errors import ConnectorError
from connectors.files import delimited, stream
from connectors.files.header import Header
from connectors.files.json_values import json_values
from connectors.files.lines import blocks
from connectors.files.options import Options
from connectors.files.reading import Reading
from connectors.post import Post
from tests.connectors.files.reading import json_lines, read_file
from tests.connectors.files.test_exports import SHAPES
from tests.connectors.files.test_tables import SAME_POSTS

quick = settings(max_examples=200, derandomize=True, deadline=None, database=None)
texts = st.lists(st.text('ab é🙂,;"\\\n\r{}[]', max_size=12), min_size=1, max_size=12)
sizes = st.integers(1, 60)
delimiters = st.sampled_from(",;\t")


def in_chunks(content, size):
    return (content[start : start + size] for start in range(0, len(content), size))


def read(content, **options):
    with TemporaryDirectory() as folder:
        path = Path(folder) / "posts"
        path.write_bytes(content)
        return read_file(path, **options)


def read_csv(content, delimiter, size, fast):
    reading = Reading("posts", Options(need="text"))
    header = Header(["id", "text", "other"], 0, delimiter)
    with patch.object(delimited, "_WORTH_PYARROW_BYTES", 0 if fast else 1 << 30):
        batches = list(delimited.read_delimited(blocks(in_chunks(content, size), reading), header, reading))
    return [post for rows in batches for post in rows.posts], reading.broken, reading.first_problem


@quick
@given(texts, delimiters, sizes, st.booleans())
def test_whatever_csv_writes_comes_back_wherever_the_chunks_end(texts, delimiter, size, fast):
    content = io.StringIO()
    csv.writer(content, delimiter=delimiter).writerows([number, text, text] for number, text in enumerate(texts))
    posts, broken, _ = read_csv(content.getvalue().encode(), delimiter, size, fast)
    assert ([post.text for post in posts], broken) == (texts, 0)


cells = st.sampled_from(["a", "", " ", '"a"', '""', '"a""b"', '"a\nb"', '"a,\tb"', '"a', 'a"', '"a"b', "\r", "é"])


@quick
@given(st.lists(st.lists(cells, min_size=2, max_size=3), min_size=1, max_size=6), delimiters, sizes)
def test_the_fast_csv_path_agrees_with_the_careful_one_on_broken_files(rows, delimiter, size):
    content = "".join(delimiter.join(row) + "\n" for row in rows).encode()
    assert read_csv(content, delimiter, size, fast=True) == read_csv(content, delimiter, size, fast=False)


@quick
@given(texts, st.sampled_from([None, 1]), sizes)
def test_an_array_is_cut_into_its_elements_wherever_the_chunks_end(texts, indent, size):
    records = [{"text": text, text: [{}, [text]]} for text in texts]
    content = json.dumps(records, indent=indent, ensure_ascii=False).encode()
    reading = Reading("posts", Options())
    found = [record for batch in json_values(in_chunks(content, size), reading) for record in batch]
    assert ([json.loads(value) for _, value in found], reading.broken) == (records, 0)
    assert all(b"{" in content.split(b"\n")[line - 1] for line, _ in found)


@quick
@given(texts, st.sampled_from(["utf-8", "utf-16"]), st.integers(40, 90))
def test_json_lines_come_back_wherever_the_chunks_end(texts, encoding, size):
    content = "".join(json.dumps({"text": text}, ensure_ascii=False) + "\n" for text in texts)
    with patch.object(stream, "CHUNK_BYTES", size):
        assert read(content.encode(encoding))["text"] == texts


samples = [*SAME_POSTS.values(), *map(json_lines, SHAPES.values())]


@settings(quick, max_examples=500)
@given(st.sampled_from(samples), st.floats(0, 1), st.integers(0, 20), st.binary(max_size=4))
def test_a_damaged_file_gives_sound_posts_or_a_plain_error(sample, where, removed, inserted):
    content = sample.encode() if isinstance(sample, str) else sample
    at = int(where * len(content))
    with suppress(ConnectorError):
        for post in read(content[:at] + inserted + content[at + removed :]).posts:
            assert post.id
            assert msgspec.json.decode(msgspec.json.encode(post), type=Post) == post
