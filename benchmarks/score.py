"""`score --mode fast --json` beside alt-profanity-check, each reading and writing JSON Lines on one core."""

import argparse
import sys
import tempfile
from pathlib import Path

from benchmarks.harness import UPSTANDER, distinct_texts, everyday_texts, print_rows, time_process, write_posts

PEER = """
import itertools, json, sys
from profanity_check import predict_prob

with open(sys.argv[1], encoding="utf-8") as file:
    while posts := [json.loads(line) for line in itertools.islice(file, 10_000)]:
        scores = predict_prob([post["text"] for post in posts]).tolist()
        verdicts = ({"id": post["id"], "flagged": s >= 0.5, "score": s} for post, s in zip(posts, scores))
        sys.stdout.write("".join(json.dumps(verdict) + "\\n" for verdict in verdicts))
"""


def best_of(command, output, posts, repeats):
    cost = min((time_process(command, output) for _ in range(repeats)), key=lambda cost: cost.seconds)
    with output.open("rb") as verdicts:
        assert sum(1 for _ in verdicts) == posts
    return cost


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", help="a folder of corpora, for real everyday posts")
    parser.add_argument("--posts", type=int, nargs="+", default=[1, 1000, 100_000, 1_000_000])
    parser.add_argument("--repeats", type=int, default=3)
    args = parser.parse_args()
    texts, rows = everyday_texts(args.data), []
    with tempfile.TemporaryDirectory() as scratch:
        output = Path(scratch) / "verdicts.jsonl"
        for count in args.posts:
            posts = write_posts(Path(scratch) / "posts.jsonl", distinct_texts(texts, count))
            ours = best_of([*UPSTANDER, "score", posts, "--mode", "fast", "--json"], output, count, args.repeats)
            peer = best_of([sys.executable, "-c", PEER, posts], output, count, args.repeats)
            costs = [f"{cost.seconds:.2f} s, {cost.megabytes:.0f} MB" for cost in (ours, peer)]
            rows.append([f"{count:,}", *costs, f"{peer.seconds / ours.seconds:.1f}x"])
    print_rows(["posts", "Upstander, fast", "alt-profanity-check", "speed"], rows)


if __name__ == "__main__":
    main()
