"""What `upstander doctor` checks. Each check returns what it found, or raises the error that a command would."""

import argparse
import difflib
import os
import tempfile
from collections.abc import Iterator

import msgspec

from review.connection import risk_of_loss
from review.desk import Desk
from upstander import cli, settings, wiring
from upstander.errors import UsageError

OLDEST_REDIS = 7
FULL = 0.9


class Finding(msgspec.Struct, frozen=True):
    check: str
    ok: bool
    detail: str


def check_all(args: argparse.Namespace) -> Iterator[Finding]:
    checks = {"settings": _settings, "home": _home, "model": _model, "redis": _redis, "kafka": _kafka}
    for name, check in checks.items():
        try:
            yield Finding(name, True, check(args))
        except cli.EXPECTED_ERRORS as error:
            yield Finding(name, False, str(error))


def _settings(_: argparse.Namespace) -> str:
    cli.build_parser(cli.COMMANDS)  # declares every command's variables
    given = sorted(name for name in os.environ if name.startswith("UPSTANDER_"))
    mends = [
        f"{name} is not a setting; the nearest is {difflib.get_close_matches(name, settings.VARIABLES, 1, 0)[0]}."
        for name in given
        if name not in settings.VARIABLES
    ]
    if mends:
        raise UsageError(" ".join(mends))
    return f"Set: {', '.join(given) or 'no variable'}."


def _home(args: argparse.Namespace) -> str:
    try:
        with tempfile.TemporaryFile(dir=next(path for path in (args.home, *args.home.parents) if path.exists())):
            return f"{args.home} can be written."
    except OSError as error:
        raise UsageError(f"{args.home} cannot be written ({error.strerror}); set --home.") from error


def _model(args: argparse.Namespace) -> str:
    detector = wiring.load_detector(args)
    detector.score(["Good morning"])
    return f"{detector.name} scores in {args.mode} mode, and flags from {detector.threshold:g}."


def _redis(args: argparse.Namespace) -> str:
    with wiring.open_redis(args) as redis:
        info = redis.info()
        if int(str(info["redis_version"]).split(".")[0]) < OLDEST_REDIS:
            raise UsageError(f"Redis {info['redis_version']} is too old; use {OLDEST_REDIS} or later, or Valkey.")
        if risk := risk_of_loss(redis):
            raise UsageError(f"{risk}.")
        if info.get("maxmemory") and info["used_memory"] > FULL * info["maxmemory"]:
            raise UsageError("Redis is nearly full, and workers wait when it is; raise its maxmemory.")
        stats = Desk(redis, args.queue).stats()
    server = "Redis" if args.redis else "The embedded Redis"
    return f"{server} persists. Queue {args.queue}: {stats.pending:,} pending, {stats.dead_letters:,} dead letters."


def _kafka(args: argparse.Namespace) -> str:
    if not args.kafka:
        return "Not set, so `replay` and `watch` score posts themselves."
    topic = wiring.topic(args)
    with topic.cluster.admin() as admin:
        if topic.name not in admin.list_topics():
            return f"The broker answers. The first connector or worker will create the topic {topic.name}."
        offsets = topic.offsets(admin, args.group)
        workers = len(admin.describe_groups([args.group])[args.group]["members"])
    lag = sum(partition.lag for partition in offsets.values())
    if lag and not workers:
        raise UsageError(f"{lag:,} records wait and the group {args.group} has no worker; run `upstander worker`.")
    return f"Topic {topic.name}: {len(offsets)} partitions, {workers} workers, {lag:,} records waiting."
