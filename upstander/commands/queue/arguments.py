"""The actions of `upstander queue`, and their flags."""

import argparse
from argparse import ArgumentParser
from typing import get_args

from models.verdict import CATEGORIES, SEVERITIES
from review.records import LEASE_SECONDS, LISTED_STATES, Action
from upstander import settings

TABLE_ROWS = 20


def add_arguments(parser: ArgumentParser) -> None:
    actions = parser.add_subparsers(dest="action", metavar="ACTION", required=True)
    for name, summary, *additions in (
        ("stats", "count what was seen, flagged and decided"),
        ("list", "list posts, in the order in which pull hands them out", _rows, _filters, _without),
        ("pull", "lease the top posts to a moderator", _moderator, _pull, _lease, _without),
        ("decide", "uphold, dismiss or escalate posts", _posts, _decision, _moderator),
        ("show", "show a post, why it is where it is, and its history", _post),
        ("renew", "extend a lease", _post, _moderator, _lease),
        ("skip", "give a post back for someone else", _post, _moderator),
        ("undo", "take back a decision", _undo, _moderator),
        ("cases", "list repeat offenders and pile-ons that have open posts", _rows),
        ("decide-case", "decide a case's open posts at once", _case, _decision, _moderator),
        ("audit", "print the audit log, newest first", _rows, _by),
        ("export", "print decisions as labelled data: CSV, or JSON Lines with --json"),
        ("report", "print agreement with the model, top targets and the estimate of what is missed"),
        ("dead-letters", "list the records that could not be read", _rows),
        ("preview", "show what a threshold would do", _preview),
        ("settings", "show or change the threshold, sampling and retention", _settings, _operator),
        ("webhook", "send decisions and new cases to a URL", _webhook, _operator),
        ("erase", "remove an author's text and name", _author, _operator, _yes),
        ("clear", "delete the queue's posts, counts and audit log", _yes),
    ):
        action = actions.add_parser(name, help=summary, description=summary, allow_abbrev=False)
        for add in (*additions, settings.add_queue, settings.add_json):
            add(action)


def _post(parser: ArgumentParser) -> None:
    parser.add_argument("id", metavar="ID", help="a post's id, from list or pull")


def _posts(parser: ArgumentParser) -> None:
    parser.add_argument("ids", metavar="ID", nargs="+", help="posts' ids, from list or pull")


def _case(parser: ArgumentParser) -> None:
    parser.add_argument("case", metavar="CASE", type=settings.count, help="a case's id, from cases")


def _author(parser: ArgumentParser) -> None:
    parser.add_argument("author", metavar="AUTHOR", help="a handle or id, as posts give it")


def _decision(parser: ArgumentParser) -> None:
    parser.add_argument("decision", choices=get_args(Action))
    parser.add_argument("--note", metavar="TEXT", help="a note for the audit log")
    parser.add_argument("--category", choices=CATEGORIES, help="the right category, if the model's is wrong")


def _moderator(parser: ArgumentParser) -> None:
    settings.setting(parser, "--moderator", "your name", required=True, metavar="NAME")


def _operator(parser: ArgumentParser) -> None:
    settings.setting(parser, "--moderator", "your name, for the audit log", "operator", metavar="NAME")


def _pull(parser: ArgumentParser) -> None:
    parser.add_argument("--count", type=settings.count, default=1, metavar="N", help="posts to take (default 1)")


def _lease(parser: ArgumentParser) -> None:
    note = "how long a post is yours"
    settings.setting(parser, "--lease", note, LEASE_SECONDS, type=settings.positive, metavar="SECONDS")


def _without(parser: ArgumentParser) -> None:
    settings.setting(parser, "--without", "categories to leave out, with commas between", metavar="CATEGORIES")


def _rows(parser: ArgumentParser) -> None:
    note = f"rows to print (default {TABLE_ROWS}, or all with --json)"
    parser.add_argument("--count", "--limit", type=settings.count, metavar="N", help=note)


def _by(parser: ArgumentParser) -> None:
    parser.add_argument("--by", metavar="NAME", help="only this moderator's")


def _filters(parser: ArgumentParser) -> None:
    parser.add_argument("--state", choices=LISTED_STATES, default="pending", help="(default pending)")
    parser.add_argument("--category", choices=CATEGORIES)
    parser.add_argument("--severity", choices=SEVERITIES)
    parser.add_argument("--min-score", type=float, default=0.0, metavar="SCORE")
    parser.add_argument("--author", metavar="NAME")
    parser.add_argument("--target", metavar="NAME")
    parser.add_argument("--case", type=settings.count, metavar="CASE")
    parser.add_argument("--search", metavar="TEXT", help="part of the text or id")
    _by(parser)


def _undo(parser: ArgumentParser) -> None:
    parser.add_argument("id", metavar="ID", nargs="?", help="a post (default: your latest decision, on any number)")
    parser.add_argument("--force", action="store_true", help="undo it even if it was another moderator's")


def _preview(parser: ArgumentParser) -> None:
    parser.add_argument("threshold", metavar="THRESHOLD", type=settings.positive, help="a score above 0, up to 1")


def _settings(parser: ArgumentParser) -> None:
    # These have no variables: they are stored with the queue, and a stray variable would change them for everyone.
    unset = argparse.SUPPRESS
    note = "flag posts from this score up; `model` for the model's own"
    parser.add_argument("--threshold", type=_threshold, default=unset, metavar="SCORE", help=note)
    note = "queue this share of unflagged posts too, up to 0.1"
    parser.add_argument("--sample-rate", type=float, default=unset, metavar="SHARE", help=note)
    note = "keep text for this long, up to 365"
    parser.add_argument("--retention-days", type=settings.positive, default=unset, metavar="DAYS", help=note)


def _threshold(text: str) -> float | None:
    try:
        return None if text == "model" else float(text)
    except ValueError:
        raise argparse.ArgumentTypeError(f"{text!r} is neither a score nor `model`") from None


def _webhook(parser: ArgumentParser) -> None:
    choice = parser.add_mutually_exclusive_group(required=True)
    choice.add_argument("url", metavar="URL", nargs="?", help="where to send them; prints a new signing secret")
    choice.add_argument("--off", action="store_true", help="send no more, and empty the outbox")
    choice.add_argument("--retry", action="store_true", help="send again those that were given up on")


def _yes(parser: ArgumentParser) -> None:
    parser.add_argument("--yes", action="store_true", help="do not ask first")
