"""Settings that commands share. Each is a flag, and an UPSTANDER_* variable that the flag overrides."""

import argparse
import math
import os
import re
from pathlib import Path
from typing import Any

from connectors.batch import DEFAULT_QUEUE, QUEUE_NAME

KAFKA_PASSWORD = "UPSTANDER_KAFKA_PASSWORD"  # no flag: a command line is visible to every user
VARIABLES = {KAFKA_PASSWORD, "UPSTANDER_X_TOKEN"}  # and each setting's, once it is declared


class _Remember(argparse.Action):
    """Stores the value, and notes in `flags_given` that it came from a flag."""

    def __call__(self, parser: Any, namespace: Any, value: Any, option: str | None = None) -> None:
        setattr(namespace, self.dest, value)
        namespace.flags_given = {*namespace.flags_given, self.dest}


def setting(parser: argparse.ArgumentParser, flag: str, help: str, default: object = None, **options: Any) -> None:
    """Add a flag with its variable. Validate with `type`: argparse applies it to the variable too."""
    name = variable(flag)
    note = f"${name}" if default is None else f"${name}, default {default}"
    value = os.environ.get(name) or default
    if options.get("required") and value is not None:
        options["required"] = False
    parser.set_defaults(flags_given=frozenset())
    parser.add_argument(flag, action=_Remember, default=value, help=f"{help} ({note})", **options)


def switch(parser: argparse.ArgumentParser, flag: str, help: str) -> None:
    """Add a flag with no value. Its variable turns it on with 1, true or yes."""
    on = os.environ.get(variable(flag), "").lower() in ("1", "true", "yes")
    parser.add_argument(flag, action="store_true", default=on, help=f"{help} (${variable(flag)})")


def variable(flag: str) -> str:
    name = "UPSTANDER_" + flag.removeprefix("--").replace("-", "_").upper()
    VARIABLES.add(name)
    return name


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


def language(text: str) -> str:
    code, dash, variant = text.partition("-")
    if not re.fullmatch(r"[A-Za-z]{2,3}(-[A-Za-z]{2,8})?", text):
        raise argparse.ArgumentTypeError(f"{text!r} is not a language code such as en or id")
    return code.lower() + dash + variant


def _queue_name(text: str) -> str:
    if not re.fullmatch(QUEUE_NAME, text):
        raise argparse.ArgumentTypeError(f"{text!r} is not a queue name: use up to 64 letters, digits, '_', '.' or '-'")
    return text


def one_of(*choices: str) -> dict[str, Any]:
    """A setting's options. They stand for argparse's `choices`, which a variable's value would get past."""

    def check(text: str) -> str:
        if text not in choices:
            raise argparse.ArgumentTypeError(f"{text!r} is not known: use {' or '.join(choices)}")
        return text

    return {"type": check, "metavar": "|".join(choices)}


MODE = one_of("fast", "accurate")


def add_json(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print JSON Lines")


def add_model(parser: argparse.ArgumentParser) -> None:
    setting(parser, "--mode", "fast leaves the context models out", "accurate", **MODE)
    setting(parser, "--model", "a bundle to serve in place of the shipped one", type=folder, metavar="DIR")
    setting(parser, "--language", "the language of posts that have no tag", type=language, metavar="CODE")
    switch(parser, "--one-model", "score every language with the one bundle, and load no other")


def add_home(parser: argparse.ArgumentParser) -> None:
    setting(parser, "--home", "where Upstander keeps its own files", "~/.upstander", type=folder, metavar="DIR")


def add_redis(parser: argparse.ArgumentParser) -> None:
    add_home(parser)
    setting(parser, "--redis", "a Redis to use in place of the embedded one", metavar="URL")


def add_queue(parser: argparse.ArgumentParser) -> None:
    add_redis(parser)
    setting(parser, "--queue", "the review queue", DEFAULT_QUEUE, type=_queue_name, metavar="NAME")


def add_kafka(parser: argparse.ArgumentParser) -> None:
    setting(parser, "--kafka", "bootstrap servers, with commas between", metavar="HOST:PORT")
    setting(parser, "--topic", "the Kafka topic", "posts", metavar="NAME")
    setting(parser, "--partitions", "partitions of the topic, if it has to be created", 6, type=count, metavar="N")
    switch(parser, "--kafka-tls", "reach Kafka over TLS")
    setting(parser, "--kafka-ca", "trust this authority in place of the system's; implies TLS", metavar="PEM")
    setting(parser, "--kafka-cert", "a client certificate with its key; implies TLS", metavar="PEM")
    setting(parser, "--kafka-user", f"log in by SASL, with the password in ${KAFKA_PASSWORD}", metavar="NAME")
    mechanism = one_of("SCRAM-SHA-512", "SCRAM-SHA-256", "PLAIN")
    setting(parser, "--kafka-sasl", "the SASL mechanism", "SCRAM-SHA-512", **mechanism)


def add_group(parser: argparse.ArgumentParser) -> None:
    setting(parser, "--group", "workers in one group share the partitions", "upstander", metavar="NAME")


def add_threads(parser: argparse.ArgumentParser) -> None:
    setting(parser, "--threads", "threads that score, in place of one a core", type=count, metavar="N")


def add_log_format(parser: argparse.ArgumentParser) -> None:
    setting(parser, "--log-format", "of messages", "text", **one_of("text", "json"))


def add_pipeline(parser: argparse.ArgumentParser) -> None:
    """Everything that a command which calls `wiring.open_sink` needs."""
    add_model(parser)
    add_threads(parser)
    add_queue(parser)
    add_kafka(parser)
    add_log_format(parser)
