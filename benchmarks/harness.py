"""Times whole processes on one core, and writes posts to time them on."""

import csv
import json
import os
import random
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

UPSTANDER = [sys.executable, "-m", "upstander"]
EXAMPLE = Path(__file__).parent.parent / "examples/posts.csv"
ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")


@dataclass(frozen=True)
class Cost:
    seconds: float
    cpu_seconds: float
    megabytes: float  # peak resident memory


def on_one_core():
    os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})


def time_process(command, output=os.devnull, env=None, one_core=True):
    """Run a command to its end, start-up included.

    GNU time measures the memory: a child of this process would start with this process's peak as its own.
    """
    report = Path(os.environ.get("TMPDIR", "/tmp")) / f"upstander-time-{os.getpid()}"
    with Path(output).open("wb") as out:
        start = time.perf_counter()
        done = subprocess.run(
            ["time", "--format", "%U %S %M", "--output", report, *map(str, command)],
            stdout=out,
            stderr=subprocess.PIPE,
            env=os.environ | (ONE_THREAD if one_core else {}) | (env or {}),
            preexec_fn=on_one_core if one_core else None,
            text=True,
        )
        seconds = time.perf_counter() - start
    if done.returncode:
        raise SystemExit(f"{command} failed:\n{done.stderr}")
    user, system, kilobytes = map(float, report.read_text().split())
    report.unlink()
    return Cost(seconds, user + system, kilobytes / 1024)


def everyday_texts(data=None):
    """Real everyday posts from a corpus folder's `ordinary/`, or else the example's harmless ones."""
    if data:
        paths = sorted(Path(data).glob("ordinary/**/*.jsonl"))
        return [json.loads(line)["text"] for path in paths for line in path.read_bytes().splitlines()]
    return example_texts(label="0")


def example_texts(label):
    with EXAMPLE.open(newline="", encoding="utf-8") as file:
        return [row["text"] for row in csv.DictReader(file) if row["label"] == label]


def distinct_texts(texts, count, seed=0):
    """Each joins the first half of one text to the second half of another, and a link of its own."""
    chance = random.Random(seed)
    words = [text.split() for text in texts]
    for number in range(count):
        first, second = chance.choice(words), chance.choice(words)
        yield " ".join([*first[: len(first) // 2], *second[len(second) // 2 :], f"https://t.co/{number:07x}"])


def write_posts(path, texts, first=1, accounts=False, labels=False):
    """With `accounts`, flagged posts form cases. The labels mean nothing."""
    with Path(path).open("w", encoding="utf-8") as file:
        for n, text in enumerate(texts, first):
            post = {"id": str(n), "text": text} | ({"label": n % 2} if labels else {})
            if accounts:
                post |= {"author": f"user_{n % 100_003}", "targets": [f"user_{n * n % 5003}"], "time": 1.77e9 + n / 100}
            file.write(json.dumps(post) + "\n")
    return path


def print_rows(header, rows):
    """A Markdown table, as the docs hold them."""
    for row in (header, ["---"] * len(header), *rows):
        print("| " + " | ".join(map(str, row)) + " |")
    print(flush=True)
