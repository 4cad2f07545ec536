import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from connectors.files.options import Options
from connectors.files.reader import MAX_BATCH_POSTS, open_posts
from tests.connectors.files.reading import parquet


@pytest.mark.parametrize(("header", "line"), [("", '{"text": "%s"}\n'), ("id,text\n", "1,%s\n"), ("", "%s\n")])
def test_a_slow_pipes_posts_are_not_held_back(header, line):
    outlet, inlet = os.pipe()

    def batches():
        with open_posts(f"/dev/fd/{outlet}", Options()) as file:
            yield from file

    posts = batches()
    with ThreadPoolExecutor() as pool, os.fdopen(outlet), os.fdopen(inlet, "w", buffering=1) as pipe:
        pipe.write(header)
        for text in ("first", "second"):
            pipe.write(line % text)
            assert [post.text for post in pool.submit(next, posts).result(timeout=60)] == [text]


def test_batches_are_bounded_and_the_position_reaches_the_size(tmp_path):
    for content in (b"a\n" * 20_000, parquet(text=["a"] * 20_000)):
        (tmp_path / "posts").write_bytes(content)
        with open_posts(str(tmp_path / "posts"), Options()) as file:
            sizes = list(map(len, file))
            assert (sum(sizes), file.position, file.size) == (20_000, len(content), len(content))
            assert max(sizes) <= MAX_BATCH_POSTS


READ_STANDARD_INPUT = """
import argparse, sys
from upstander import inputs

parser = argparse.ArgumentParser()
inputs.add_arguments(parser)
with inputs.open_file("-", parser.parse_args()) as file:
    print([(post.text, post.label) for posts in file for post in posts], "pyarrow" in sys.modules)
"""


def read_standard_input(content, *flags):
    command = [sys.executable, "-c", READ_STANDARD_INPUT, *flags]
    return subprocess.run(command, input=content, capture_output=True, check=True).stdout.decode().strip()


def test_standard_input_takes_any_format_and_the_flags():
    flags = ("--text-column", "said", "--bullying-labels", "rude,mean")
    assert read_standard_input(parquet(said=["a"], label=["mean"]), *flags) == "[('a', True)] True"


def test_json_lines_are_read_without_pyarrow():
    assert read_standard_input(b'{"text": "a"}\n') == "[('a', None)] False"
