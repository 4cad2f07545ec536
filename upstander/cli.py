"""Parses the command line, runs one command, and turns expected errors into one sentence."""

import argparse
import logging
import os
import signal
import sys
from importlib import import_module

from connectors.errors import ConnectorError
from models.errors import ModelError
from review.errors import ReviewError
from upstander.errors import UsageError
from upstander.terminal import harmless

COMMANDS = {
    "score": "print a verdict for each post in a file",
    "replay": "send files through the pipeline into the review queue",
    "watch": "monitor X or Bluesky live",
    "worker": "score posts from Kafka into the review queue",
    "queue": "list, pull and decide flagged posts",
    "serve": "run the web console and the HTTP API",
    "users": "add and revoke moderators and admins",
    "evaluate": "measure a model on a labelled file",
    "train": "build a model bundle",
}


class _Messages(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        # A message can quote a post. Standard error is looked up each time, since a progress bar replaces it.
        message = self.format(record)
        print("\n".join(map(harmless, message.split("\n") if record.exc_info else [message])), file=sys.stderr)


def parse(argv: list[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="upstander", description="Finds cyberbullying in a stream of posts and queues it for moderators."
    )
    commands = parser.add_subparsers(dest="command", metavar="COMMAND", required=True)
    for name, summary in COMMANDS.items():
        command = commands.add_parser(name, help=summary, description=summary, allow_abbrev=False)
        if argv[:1] == [name]:
            import_module(f"upstander.commands.{name}").add_arguments(command)
    return parser.parse_args(argv)


def main() -> int:
    logging.basicConfig(format="%(message)s", level=logging.WARNING, handlers=[_Messages()])
    for package in ("connectors", "models", "review", "worker", "upstander"):
        logging.getLogger(package).setLevel(logging.INFO)
    # Stop as on Ctrl-C, so that cursors are saved and the embedded Redis is let go.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        args = parse(sys.argv[1:])
        status = import_module(f"upstander.commands.{args.command}").run(args)
        sys.stdout.flush()
        return status or 0
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:
        # The reader left, as `head` does. Keep Python from flushing into the closed pipe at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    except (ConnectorError, ModelError, ReviewError, UsageError, OSError) as error:
        print(f"upstander: {harmless(str(error))}", file=sys.stderr)
        return 2 if isinstance(error, UsageError) else 1
