"""Settings that commands share. Each is a flag, and an UPSTANDER_* variable that the flag overrides."""

import argparse
import math
import os
import re
from pathlib import Path
from typing import Any

from connectors.batch import DEFAULT_QUEUE, QUEUE_NAME


class _Remember(argparse.Action):
    """Stores the value, and notes in `flags_given` that it came from a flag."""

    def __call__(self, parser: Any, namespace: Any, value: Any, option: str | None = None) -> None:
        setattr(namespace, self.dest, value)
        namespace.flags_given = {*namespace.flags_given, self.dest}


def setting(parser: argparse.ArgumentParser, flag: str, help: str, default: object = None, **options: Any) -> None:
    """Add a flag with its variable. Validate with `type`: argparse applies it to the variable too."""
    variable = _variable(flag)
    note = f"${variable}" if default is None else f"${variable}, default {default}"
    value = os.environ.get(variable) or default
    if options.get("required") and value is not None:
        options["required"] = False
    parser.set_defaults(flags_given=frozenset())
    parser.add_argument(flag, action=_Remember, default=value, help=f"{help} ({note})", **options)


def switch(parser: argparse.ArgumentParser, flag: str, help: str) -> None:
    """Add a flag with no value. Its variable turns it on with 1, true or yes."""
    on = os.environ.get(_variable(flag), "").lower() in ("1", "true", "yes")
    parser.add_argument(flag, action="store_true", default=on, help=f"{help} (${_variable(flag)})")


def _variable(flag: str) -> str:
    return "UPSTANDER_" + flag.removeprefix("--").replace("-", "_").upper()


def positive(text: str) -> float:
    if not 0 < float(text) < math.inf:
        raise argparse.ArgumentTypeError(f"{text} is not a number above 0")
    return float(text)


def count(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"{text} is not a whole number above 0")
    return int(text)


def folder(text: str) -> Path:
    return Path(text).expanduser().absolute()


def _queue_name(text: str) -> str:
    if not re.fullmatch(QUEUE_NAME, text):
        raise argparse.ArgumentTypeError(f"{text!r} is not a queue name: use up to 64 letters, digits, '_', '.' or '-'")
    return text


def _mode(text: str) -> str:
    if text not in ("fast", "accurate"):
        raise argparse.ArgumentTypeError(f"{text!r} is not a mode: use fast or accurate")
    return text


def add_json(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print JSON Lines")


def add_model(parser: argparse.ArgumentParser) -> None:
    setting(parser, "--mode", "fast leaves the context models out", "accurate", type=_mode, metavar="fast|accurate")
    setting(parser, "--model", "a bundle to serve in place of the shipped one", type=folder, metavar="DIR")


def add_redis(parser: argparse.ArgumentParser) -> None:
    setting(
        parser, "--home", "where the embedded Redis and cursors are kept", "~/.upstander", type=folder, metavar="DIR"
    )
    setting(parser, "--redis", "a Redis to use in place of the embedded one", metavar="URL")


def add_queue(parser: argparse.ArgumentParser) -> None:
    add_redis(parser)
    setting(parser, "--queue", "the review queue", DEFAULT_QUEUE, type=_queue_name, metavar="NAME")


def add_kafka(parser: argparse.ArgumentParser) -> None:
    setting(parser, "--kafka", "bootstrap servers, with commas between", metavar="HOST:PORT")
    setting(parser, "--topic", "the Kafka topic", "posts", metavar="NAME")
    setting(parser, "--partitions", "partitions of the topic, if it has to be created", 6, type=count, metavar="N")


def add_pipeline(parser: argparse.ArgumentParser) -> None:
    """Everything that `wiring.open_sink` reads."""
    add_model(parser)
    add_queue(parser)
    add_kafka(parser)
