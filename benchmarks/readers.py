"""Reading CSV, JSON Lines and Parquet, beside the libraries that read them fastest.

Each reader takes id, text and label from a file of six columns, on one core. Upstander ends with Post objects.
A peer ends either with Python's strings, which any use of the text needs, or with its own columns.
Times are the best of several reads in one process, after the imports. Memory is the peak of that process.
"""

import argparse
import csv
import json
import random
import sys
import time
from collections import deque
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks import harness

COLUMNS = ["id", "text", "label"]
FORMATS = ("csv", "jsonl", "parquet")


def upstander(path, need="labels"):
    from connectors.files.options import Options
    from connectors.files.reader import open_posts

    with open_posts(str(path), Options(need=need)) as file:
        return sum(map(len, file))


def pyarrow_batches(path):
    import pyarrow as pa
    import pyarrow.csv
    import pyarrow.json
    import pyarrow.parquet

    types = {"id": pa.string(), "text": pa.string(), "label": pa.int8()}
    if path.suffix == ".csv":
        return pa.csv.open_csv(
            path,
            pa.csv.ReadOptions(use_threads=False),
            pa.csv.ParseOptions(newlines_in_values=True),
            pa.csv.ConvertOptions(include_columns=COLUMNS, column_types=types),
        )
    if path.suffix == ".jsonl":
        options = pa.json.ParseOptions(pa.schema(types), unexpected_field_behavior="ignore")
        return pa.json.open_json(path, pa.json.ReadOptions(use_threads=False), options)
    return pa.parquet.ParquetFile(path).iter_batches(4096, columns=COLUMNS, use_threads=False)


def polars_frame(path):
    import polars as pl

    types = {"id": pl.String, "text": pl.String, "label": pl.Int8}
    if path.suffix == ".csv":
        return pl.read_csv(path, columns=COLUMNS, schema_overrides=types)
    if path.suffix == ".jsonl":
        return pl.read_ndjson(path, schema=types)
    return pl.read_parquet(path, columns=COLUMNS)


def msgspec_rows(path):
    import msgspec

    decoder = msgspec.json.Decoder(msgspec.defstruct("Row", [("id", str), ("text", str), ("label", int)], gc=False))
    with path.open("rb") as file:
        blocks = iter(lambda: file.read(1 << 18) + file.readline(), b"")
        return sum(len(decoder.decode_lines(block)) for block in blocks)


def csv_rows(path):
    with path.open(newline="", encoding="utf-8") as file:
        return deque(enumerate(csv.reader(file)), maxlen=1)[0][0]


def count(batches):
    return sum(len(batch["text"]) for batch in batches)


# name -> what it ends with, the formats that it reads, and a function that returns the number of rows
READERS = {
    "upstander": ("posts", FORMATS, upstander),
    "upstander, as score": ("posts", FORMATS, lambda path: upstander(path, "text")),
    "upstander, all six": ("posts", FORMATS, lambda path: upstander(path, "all")),
    "csv": ("strings", ("csv",), csv_rows),
    "msgspec": ("strings", ("jsonl",), msgspec_rows),
    "pyarrow, to lists": ("strings", FORMATS, lambda path: count(each.to_pydict() for each in pyarrow_batches(path))),
    "polars, to lists": (
        "strings",
        FORMATS,
        lambda path: count(each.to_dict(as_series=False) for each in polars_frame(path).iter_slices(4096)),
    ),
    "pyarrow": ("own columns", FORMATS, lambda path: count(pyarrow_batches(path))),
    "polars": ("own columns", FORMATS, lambda path: len(polars_frame(path))),
}


def rows_of(texts, posts):
    chance = random.Random(0)
    for number, text in enumerate(harness.distinct_texts(texts, posts)):
        yield {
            "id": str(1_700_000_000_000_000_000 + 7919 * number),
            "time": time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(1_750_000_000 + number)),
            "author": f"user_{chance.randrange(50_000)}",
            "targets": f"user_{chance.randrange(50_000)}" if chance.random() < 0.4 else "",
            "text": text.replace(" ", "\n", 1) if chance.random() < 0.1 else text,
            "label": int(chance.random() < 0.1),
        }


def write_files(folder, texts, posts):
    import pyarrow as pa
    from pyarrow.parquet import ParquetWriter

    paths = {format: folder / f"posts.{format}" for format in FORMATS}
    rows = rows_of(texts, posts)
    schema = pa.Table.from_pylist(list(rows_of(texts, 1))).schema
    with (
        paths["csv"].open("w", newline="", encoding="utf-8") as csv_file,
        paths["jsonl"].open("w", encoding="utf-8") as lines,
        ParquetWriter(paths["parquet"], schema) as parquet,
    ):
        table = csv.DictWriter(csv_file, schema.names)
        table.writeheader()
        while batch := list(islice(rows, 100_000)):
            table.writerows(batch)
            lines.writelines(json.dumps(row) + "\n" for row in batch)
            parquet.write_table(pa.Table.from_pylist(batch))
    return paths


def time_reader(name, path, posts):
    """In a process of its own. The first read pays for the imports, and is never the best."""
    times = []
    for _ in range(max(4, min(50, 500_000 // posts))):
        start = time.process_time()
        found = READERS[name][2](path)
        times.append(time.process_time() - start)
        if found != posts:
            raise SystemExit(f"{name} found {found} of {posts} posts")
    print(min(times))


def compare(path, format, posts):
    results = {}
    for name, (_, formats, _) in READERS.items():
        if format in formats:
            output = path.with_name("seconds")
            command = [sys.executable, "-m", "benchmarks.readers", "--one", name, path, "--posts", posts]
            cost = harness.time_process(command, output, env={"POLARS_MAX_THREADS": "1"})
            results[name] = (float(output.read_text()), cost.megabytes)
    best = [
        min(seconds for name, (seconds, _) in results.items() if READERS[name][0] == result)
        for result in ("strings", "own columns")
    ]
    for name, (seconds, megabytes) in results.items():
        ratios = [f"{seconds / fastest:.2f}" for fastest in best]
        yield format, f"{posts:,}", name, READERS[name][0], f"{seconds / posts * 1e6:.2f}", *ratios, f"{megabytes:.0f}"


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--posts", type=int, nargs="+", default=[10_000, 1_000_000])
    parser.add_argument("--data", type=Path, help="a corpus folder, for real texts in place of the example's")
    parser.add_argument("--one", nargs=2, help=argparse.SUPPRESS)
    args = parser.parse_args()
    if args.one:
        time_reader(args.one[0], Path(args.one[1]), args.posts[0])
        return
    texts = harness.everyday_texts(args.data)
    rows = []
    for posts in args.posts:
        with TemporaryDirectory() as folder:
            for format, path in write_files(Path(folder), texts, posts).items():
                rows += compare(path, format, posts)
    header = ["format", "posts", "reader", "ends with", "µs a post", "x best strings", "x best columns", "peak MB"]
    harness.print_rows(header, rows)


if __name__ == "__main__":
    main()
