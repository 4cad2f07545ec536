"""upstander score: one verdict a post, in input order."""

import argparse
import sys
from collections.abc import Sequence
from typing import TYPE_CHECKING

from connectors.post import MAX_TEXT_CHARS, Post
from upstander import inputs, settings, wiring
from upstander.errors import UsageError
from upstander.terminal import print_table

if TYPE_CHECKING:
    from models.detector import Detector


def add_arguments(parser: argparse.ArgumentParser) -> None:
    source = parser.add_mutually_exclusive_group(required=True)
    source.add_argument("file", nargs="?", metavar="FILE", help="a file of posts, or - for standard input")
    source.add_argument("--text", help="one post")
    settings.add_model(parser)
    settings.add_json(parser)
    inputs.add_arguments(parser)


def run(args: argparse.Namespace) -> int:
    if args.text is not None:
        if len(args.text) > MAX_TEXT_CHARS:
            raise UsageError(f"The text is longer than the limit of {MAX_TEXT_CHARS:,} characters.")
        _score(wiring.load_detector(args), [Post(args.text, "1")], args.json)
        return 0
    with inputs.open_file(args.file, args, need="text") as file:
        detector = wiring.load_detector(args)
        for posts in file:
            _score(detector, [post for post in posts if post.kind != "delete"], args.json)
    return 0


def _score(detector: "Detector", posts: Sequence[Post], as_json: bool) -> None:
    verdicts = detector.score([post.text for post in posts], [post.language for post in posts])
    if as_json:
        sys.stdout.buffer.write(verdicts.json_lines([post.id for post in posts]))
        sys.stdout.buffer.flush()
        return
    rows = []
    for row, post in enumerate(posts):
        verdict = verdicts.verdict(row, post.id)
        flag = "urgent" if verdict.urgent else "flagged" if verdict.flagged else ""
        rows.append(
            (post.id, f"{verdict.score:.2f}", flag, verdict.category, verdict.severity, verdict.emotion, post.text)
        )
    print_table(("id", "score", "verdict", "category", "severity", "emotion", "text"), rows)
