"""Seconds through each interface that users call, in both modes, with every core. Commands include their start-up."""

import argparse
import json
import random
import subprocess
import time
from contextlib import suppress
from itertools import islice

import requests

from benchmarks import harness, system
from tests.servers import free_port, wait_until

MODES = ("fast", "accurate")
PAGES = ("/", "/queue", "/queue?search=zzzz", "/cases", "/audit", "/dashboard")
REQUEST_BYTES = 1_000_000
_SCRIPTS = ((0x430, 32), (0x627, 20), (0x4E00, 3000))  # Cyrillic, Arabic and Han: a first letter, and how many


def workloads(everyday, sizes):
    chance = random.Random(0)

    def foreign():
        first, letters = chance.choice(_SCRIPTS)
        return " ".join("".join(chr(first + chance.randrange(letters)) for _ in range(5)) for _ in range(15))

    for size in sizes:
        yield f"{size:,}", list(harness.distinct_texts(everyday, size))
    yield "1,000 long", [" ".join(chance.choices(everyday, k=100)) for _ in range(1000)]
    yield "10,000 non-Latin", [foreign() for _ in range(10_000)]


def seconds(work):
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def command(running, name, *arguments):
    cost = harness.time_process([*harness.UPSTANDER, *arguments], env=running.env(name, kafka=False), one_core=False)
    return f"{cost.seconds:.2f} ({cost.megabytes:.0f} MB)"


def through_kafka(running, name, mode, posts, count):
    """`replay` and a worker that is already up, until the queue has seen the last post."""
    desk = running.desk(name)
    running.start(name, "worker", "--mode", mode)
    running.fill(name, harness.write_posts(running.folder / "first.jsonl", ["Hello"]))
    wait_until(lambda: desk.stats().seen)
    running.start(name, "replay", posts)
    taken = seconds(lambda: wait_until(lambda: desk.stats().seen > count, seconds=3600, pause=0.02))
    running.stop_commands()
    return f"{taken:.2f}"


def served(running, name, mode, token):
    """Start `serve`, and return its address and a client that is logged in."""
    url, client = f"http://127.0.0.1:{(port := free_port())}", requests.Session()
    running.start(name, "serve", "--mode", mode, "--port", port, kafka=False)

    def answers():
        with suppress(requests.ConnectionError):
            return client.post(f"{url}/login", {"secret": token}, headers={"Origin": url}, allow_redirects=False)

    wait_until(answers)
    client.headers["Authorization"] = f"Bearer {token}"
    return url, client


def through_api(running, name, mode, token, texts):
    url, client = served(running, name, mode, token)
    size, waiting = min(1000, REQUEST_BYTES // max(map(len, texts))), iter(texts)

    def score_all():
        while some := list(islice(waiting, size)):
            assert len(client.post(f"{url}/api/score", json={"texts": some}).json()) == len(some)

    taken = seconds(score_all)
    running.stop_commands()
    return f"{taken:.3f}"


def at_the_desk(running, name, token):
    """The queue commands and the console's pages, on what a replay has queued."""
    times = {"posts queued": f"{running.desk(name).stats().pending:,}"}
    top = [item.id for item in running.desk(name).page(limit=1).items]
    actions = [["stats"], ["list"], ["pull", "--moderator", "mod_1"], ["export"]]
    for action in actions + [["decide", id, "uphold", "--moderator", "mod_1"] for id in top]:
        times[f"queue {action[0]}"] = command(running, name, "queue", *action).split()[0]
    url, client = served(running, name, "fast", token)
    for page in PAGES:
        best = min(seconds(lambda page=page: client.get(url + page).raise_for_status()) for _ in range(3))
        assert client.get(url + page).url == url + page
        times[f"console {page}"] = f"{best:.3f}"
    running.stop_commands()
    return times


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", help="a folder of corpora, for real everyday posts")
    parser.add_argument("--posts", type=int, nargs="+", default=[1, 1000, 100_000, 1_000_000])
    args = parser.parse_args()
    columns = {}
    with system.running() as running:
        added = subprocess.check_output(
            [*harness.UPSTANDER, "users", "add", "bench", "--json", "--redis", running.store.url]
        )
        token = json.loads(added)["token"]
        for number, (title, texts) in enumerate(workloads(harness.everyday_texts(args.data), args.posts)):
            posts = harness.write_posts(running.folder / "posts.jsonl", texts, accounts=True)
            labelled = harness.write_posts(running.folder / "labelled.jsonl", texts, labels=True)
            column = columns[title] = {"--help": command(running, "none", "--help").split()[0]}
            for mode in MODES:
                name, flags = f"{mode}-{number}", ("--mode", mode, "--json")
                for interface, file in (("score", posts), ("replay", posts), ("evaluate", labelled)):
                    column[f"{interface}, {mode}"] = command(running, name, interface, file, *flags)
                column[f"replay and worker, {mode}"] = through_kafka(running, f"k-{name}", mode, posts, len(texts))
                column[f"POST /api/score, {mode}"] = through_api(running, name, mode, token, texts)
            column |= at_the_desk(running, name, token)
    names = max(columns.values(), key=len)
    harness.print_rows(["posts", *columns], [[name, *(c.get(name, "") for c in columns.values())] for name in names])


if __name__ == "__main__":
    main()
