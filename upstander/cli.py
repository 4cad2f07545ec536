"""Parses the command line, runs one command, and turns expected errors into one sentence."""

import argparse
import logging
import os
import signal
import sys
from collections.abc import Collection
from importlib import import_module

from connectors.errors import ConnectorError
from models.errors import ModelError
from review.errors import ReviewError
from upstander import logs
from upstander.errors import UsageError

log = logging.getLogger(__name__)

COMMANDS = {
    "score": "print a verdict for each post in a file",
    "replay": "send files through the pipeline into the review queue",
    "watch": "monitor X or Bluesky live",
    "worker": "score posts from Kafka into the review queue",
    "retry": "read dead letters again",
    "queue": "list, pull and decide flagged posts",
    "serve": "run the web console and the HTTP API",
    "users": "add and revoke moderators and admins",
    "doctor": "check the settings, servers and model, and say what to mend",
    "evaluate": "measure a model on a labelled file",
    "train": "build a model bundle",
    "reproduce": "rerun the five papers' experiments into one table",
}


EXPECTED_ERRORS = (ConnectorError, ModelError, ReviewError, UsageError, OSError)


def build_parser(called: Collection[str]) -> argparse.ArgumentParser:
    """Only the `called` commands are imported and get their arguments."""
    parser = argparse.ArgumentParser(
        prog="upstander", description="Finds cyberbullying in a stream of posts and queues it for moderators."
    )
    commands = parser.add_subparsers(dest="command", metavar="COMMAND", required=True)
    for name, summary in COMMANDS.items():
        command = commands.add_parser(name, help=summary, description=summary, allow_abbrev=False)
        if name in called:
            import_module(f"upstander.commands.{name}").add_arguments(command)
    return parser


def main() -> int:
    logs.set_up()
    # Stop as on Ctrl-C, so that cursors are saved and the embedded Redis is let go.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        args = build_parser(sys.argv[1:2]).parse_args()
        logs.set_up(getattr(args, "log_format", "text"))
        status = import_module(f"upstander.commands.{args.command}").run(args)
        sys.stdout.flush()
        return status or 0
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:
        # The reader left, as `head` does. Keep Python from flushing into the closed pipe at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    except EXPECTED_ERRORS as error:
        log.error("upstander: %s", error)
        return 2 if isinstance(error, UsageError) else 1
