"""upstander watch: live monitoring of X and Bluesky."""

import argparse
import os
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

from upstander import settings

JETSTREAM = "wss://jetstream2.us-east.bsky.network/subscribe"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    sources = parser.add_subparsers(dest="source", metavar="SOURCE", required=True)

    summary = "search X or hold its stream; needs a bearer token in $UPSTANDER_X_TOKEN"
    x = sources.add_parser("x", help=summary, description=summary, allow_abbrev=False)
    x.add_argument("queries", nargs="*", type=_words, metavar="QUERY", help="a query in X's search syntax")
    _add_filters(x, account="HANDLE")
    settings.switch(x, "--stream", "hold the filtered stream, and search only to fill gaps")
    settings.switch(x, "--once", "stop when the search has caught up, or the budget is used up")
    settings.setting(
        x, "--budget", "posts to pay for each UTC day; a user counts as two", 1000, type=settings.count, metavar="N"
    )
    settings.setting(x, "--history", "hours to go back on a first run", 1, type=_hours, metavar="HOURS")
    settings.setting(x, "--interval", "seconds between searches", 30, type=settings.positive, metavar="SECONDS")
    settings.setting(x, "--x-api", "where X's API is", "https://api.x.com", metavar="URL")

    summary = "follow Bluesky's public stream; needs no key"
    bluesky = sources.add_parser("bluesky", help=summary, description=summary, allow_abbrev=False)
    bluesky.add_argument("words", nargs="*", type=_words, metavar="KEYWORD", help="a word or phrase to look for")
    _add_filters(bluesky, account="ACCOUNT")
    _add_list(bluesky, "authors", "accounts whose own posts to read", "ACCOUNT")
    settings.setting(bluesky, "--history", "hours to go back on a first run", 0, type=_hours, metavar="HOURS")
    settings.setting(bluesky, "--jetstream", "where Jetstream is", JETSTREAM, metavar="URL")
    settings.setting(bluesky, "--bluesky-api", "where to look handles up", "https://public.api.bsky.app", metavar="URL")

    for source in (x, bluesky):
        settings.setting(source, "--save", "also keep every post read, as JSON Lines", type=_file, metavar="FILE")
        settings.add_pipeline(source)
        settings.add_json(source)


def run(args: argparse.Namespace) -> None:
    from upstander import watching

    with suppress(KeyboardInterrupt):  # Ctrl-C and SIGTERM are how a watcher is meant to end
        (watching.watch_x if args.source == "x" else watching.watch_bluesky)(args)


def _add_filters(parser: argparse.ArgumentParser, account: str) -> None:
    _add_list(parser, "mentions", "accounts to protect: reads replies to them and mentions of them", account)
    settings.setting(parser, "--keywords", "a UTF-8 file with a word or phrase a line", type=_file, metavar="FILE")
    _add_list(parser, "lang", "only posts in these languages, such as en or id", "CODE", settings.language)


class _Collect(argparse.Action):
    """A repeated flag adds to its list. The first replaces the variable's."""

    def __call__(self, parser: Any, namespace: Any, values: Any, option: str | None = None) -> None:
        earlier = getattr(namespace, self.dest)
        setattr(namespace, self.dest, values if earlier is self.default else earlier + values)


def _add_list(
    parser: argparse.ArgumentParser, name: str, help: str, metavar: str, item: Callable[[str], str] = str
) -> None:
    def items(text: str) -> list[str]:
        return [item(_words(part)) for part in text.split(",")]

    variable = settings.variable(f"--{name}")
    default: str | list[str] = os.environ.get(variable) or []
    parser.add_argument(
        f"--{name}",
        action=_Collect,
        type=items,
        default=default,
        metavar=f"{metavar},...",
        help=f"{help} (${variable})",
    )


def _words(text: str) -> str:
    if not text.strip():
        raise argparse.ArgumentTypeError("a value is empty")
    text.encode()  # argparse reports bytes that are not text
    return text.strip()


def _hours(text: str) -> float:
    return 0 if text == "0" else settings.positive(text)


def _file(text: str) -> Path:
    return Path(text).expanduser().resolve()
