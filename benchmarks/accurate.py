"""`score --json` in the default mode beside Detoxify, each a whole process on one core, start-up included."""

import argparse
import random
import sys
import tempfile
from pathlib import Path

from benchmarks.harness import UPSTANDER, distinct_texts, everyday_texts, print_rows, time_process, write_posts
from models.corpora.catalogue import CORPORA, read_corpus


def streams(data, count):
    """Attacks and Bluesky posts are repeated as they are, since halves of two attacks need not make a third."""
    chance = random.Random(0)
    tweets = (row for name in ("edos", "tweeteval-hate") for row in read_corpus(CORPORA[name], data))
    attacks = [row.text for row in tweets if row.test and row.attack == 1]
    yield "everyday posts", list(distinct_texts(everyday_texts(data), count))
    yield "Bluesky posts", chance.choices([row.text for row in read_corpus(CORPORA["bluesky"], data)], k=count)
    yield "nothing but attacks", chance.choices(attacks, k=count // 10)


def rate(command, texts, scratch):
    """Posts a second, by the clock and by processor time, and peak megabytes."""
    posts, output = write_posts(scratch / "posts.jsonl", texts), scratch / "verdicts.jsonl"
    cost = time_process([*command, posts], output)
    assert len(output.read_bytes().splitlines()) == len(texts)
    return len(texts) / cost.seconds, len(texts) / cost.cpu_seconds, cost.megabytes


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="the folder of corpora")
    parser.add_argument("--model", help="a bundle other than the shipped one")
    parser.add_argument("--posts", type=int, default=200_000)
    parser.add_argument("--peer-posts", type=int, default=2000, help="enough for its start-up not to count for much")
    args = parser.parse_args()
    command = [*UPSTANDER, "score", "--json", *(["--model", args.model] if args.model else [])]
    rows = []
    with tempfile.TemporaryDirectory() as scratch:
        for name, texts in streams(args.data, args.posts):
            ours = rate(command, texts, Path(scratch))
            peer = rate([sys.executable, "-m", "benchmarks.detoxify"], texts[: args.peer_posts], Path(scratch))
            costs = [f"{speed:,.0f} posts/s, {megabytes:,.0f} MB" for speed, _, megabytes in (ours, peer)]
            rows.append([name, *costs, f"{ours[0] / peer[0]:.0f}x", f"{ours[1] / peer[1]:.0f}x"])
    print_rows(["stream", "Upstander", "Detoxify", "speed", "by processor time"], rows)


if __name__ == "__main__":
    main()
