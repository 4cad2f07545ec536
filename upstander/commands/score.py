"""upstander score: one verdict a post, in input order."""

import argparse
import sys
from collections.abc import Iterable, Sequence

from connectors.post import MAX_TEXT_CHARS, Post
from models.verdict import Verdicts
from upstander import inputs, settings, wiring
from upstander.errors import UsageError
from upstander.terminal import print_table

Scored = tuple[Sequence[Post], Verdicts]


def add_arguments(parser: argparse.ArgumentParser) -> None:
    source = parser.add_mutually_exclusive_group(required=True)
    source.add_argument("file", nargs="?", metavar="FILE", help="a file of posts, or - for standard input")
    source.add_argument("--text", action="append", help="one post; repeat it for more")
    settings.add_model(parser)
    settings.add_threads(parser)
    settings.add_json(parser)
    inputs.add_arguments(parser)


def run(args: argparse.Namespace) -> None:
    if args.text is None:
        with inputs.open_file(args.file, args, need="text") as file:
            _score_all(file, args)
    elif max(map(len, args.text)) > MAX_TEXT_CHARS:
        raise UsageError(f"The text is longer than the limit of {MAX_TEXT_CHARS:,} characters.")
    else:
        _score_all([[Post(text, str(number)) for number, text in enumerate(args.text, 1)]], args)


def _score_all(batches: Iterable[Sequence[Post]], args: argparse.Namespace) -> None:
    from worker.conveyor import Conveyor

    detector = wiring.load_detector(args)

    def score(events: Sequence[Post]) -> Scored:
        posts = [post for post in events if post.kind != "delete"]
        return posts, detector.score([post.text for post in posts], [post.language for post in posts])

    conveyor = Conveyor(score, _print_json if args.json else _print_table, args.threads)
    try:
        for batch in batches:
            conveyor.put(batch)
    finally:
        conveyor.drain()  # what was read before an error is still printed


def _print_json(scored: Scored) -> None:
    posts, verdicts = scored
    sys.stdout.buffer.write(verdicts.json_lines([post.id for post in posts]))
    sys.stdout.buffer.flush()


def _print_table(scored: Scored) -> None:
    posts, verdicts = scored
    rows = []
    for row, post in enumerate(posts):
        said = verdicts.verdict(row, post.id)
        flag = "urgent" if said.urgent else "flagged" if said.flagged else ""
        rows.append((post.id, f"{said.score:.2f}", flag, said.category, said.severity, said.emotion, post.text))
    print_table(("id", "score", "verdict", "category", "severity", "emotion", "text"), rows)
