"""Wires a watcher to its sink and stores, and prints its status."""

import argparse
import logging
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from typing import Any

import msgspec
from redis import Redis, RedisError

from connectors.live.delivery import Delivery, Tally
from connectors.live.saved import SavedPosts
from connectors.live.state import claim, fingerprint, state_folder
from connectors.live.waits import SERVER, Setback
from review.desk import Desk
from upstander import wiring
from upstander.errors import UsageError
from upstander.terminal import print_json

log = logging.getLogger(__name__)

HOUR = 3600

# What a source adds to the status: its figures, and the same in words.
SourceStatus = Callable[[], tuple[dict[str, Any], str]]


def watch_x(args: argparse.Namespace) -> None:
    from connectors.x import conventions
    from connectors.x.api import Api, take_token
    from connectors.x.budget import DOLLARS_A_POST, SMALLEST_BUDGET, Budget
    from connectors.x.queries import build_queries
    from connectors.x.recheck import StoredPosts
    from connectors.x.watch import Plan, watch

    queries = build_queries(args.queries, args.mentions, _keywords(args), args.lang)
    if not queries:
        raise UsageError("There is nothing to watch; give a query, --mentions HANDLE or --keywords FILE.")
    if args.budget < SMALLEST_BUDGET:
        raise UsageError(f"X's smallest page can cost {SMALLEST_BUDGET} posts; give a --budget of at least that.")
    if args.stream and args.once:
        raise UsageError("A stream never catches up; give --stream or --once, not both.")
    if args.kafka and not args.redis and not (args.home / "redis").exists():
        raise UsageError(
            "Stored posts must be checked for deletion on X; give the workers' --redis URL, "
            "or first start a worker with this --home."
        )
    folder = state_folder(args.home)
    budget = Budget(folder, args.budget)
    api = Api(args.x_api, take_token(), budget)

    def spend() -> tuple[dict[str, Any], str]:
        spent = budget.spent
        dollars = round(spent * DOLLARS_A_POST, 3)
        figures = {"spent": spent, "budget": budget.limit, "dollars": dollars}
        return figures, f"spent today {spent:,} of {budget.limit:,} (${dollars:,.2f})"

    with wiring.open_redis(args) as redis, _delivering(args, redis, spend) as (delivery, saved):
        stores: dict[str, StoredPosts] = {args.queue: partial(_stored_in_queue, redis, args.queue)}
        if saved:
            stores[str(saved.path)] = partial(saved.versions, conventions.SOURCE)
        subject = queries[0] if len(queries) == 1 else f"{len(queries)} queries"
        log.info("Watching X for %.100s, for at most $%.2f a day.", subject, budget.limit * DOLLARS_A_POST)
        plan = Plan(queries, args.queue, args.history * HOUR, args.interval, args.stream, args.once)
        watch(api, delivery, folder, plan, stores)


def watch_bluesky(args: argparse.Namespace) -> None:
    from connectors.bluesky.accounts import did_of
    from connectors.bluesky.filter import Filter
    from connectors.bluesky.watch import Jetstream

    mentions, authors = ([did_of(name, args.bluesky_api) for name in names] for names in (args.mentions, args.authors))
    wanted = Filter([*args.words, *_keywords(args)], mentions, authors, args.lang)
    jetstream = Jetstream(args.jetstream, wanted, state_folder(args.home), args.queue)

    def progress() -> tuple[dict[str, Any], str]:
        read, behind = jetstream.posts_read, round(jetstream.seconds_behind)
        return {"read": read, "seconds_behind": behind}, f"{read:,} read before the filter, {behind:,} s behind"

    with ExitStack() as stack:
        redis = None if args.kafka else stack.enter_context(wiring.open_redis(args))
        delivery, _ = stack.enter_context(_delivering(args, redis, progress))
        log.info("Watching Bluesky; `upstander queue list` shows what is flagged, and Ctrl-C stops.")
        jetstream.watch(delivery, args.history * HOUR)


@contextmanager
def _delivering(
    args: argparse.Namespace, redis: Redis | None, source_status: SourceStatus
) -> Iterator[tuple[Delivery, SavedPosts | None]]:
    show_status = partial(_show_status, args, redis, source_status)
    with ExitStack() as stack:
        saved = None
        if args.save:
            lock = state_folder(args.home) / f"save-{fingerprint(str(args.save))}"
            stack.enter_context(claim(lock, f"Another watcher saves to {args.save}; give --save another name."))
            saved = stack.enter_context(SavedPosts(args.save))
        delivery = Delivery(stack.enter_context(wiring.open_sink(args)), saved, show_status)
        try:
            yield delivery, saved
        except KeyboardInterrupt:
            show_status(delivery.tally)
            raise  # past the sink, which would else wait for a broker that may be down
        show_status(delivery.tally)


def _show_status(args: argparse.Namespace, redis: Redis | None, source_status: SourceStatus, tally: Tally) -> None:
    figures, words = source_status()
    pending = None
    with suppress(RedisError):  # delivery reports a Redis that is down, and waits for it
        pending = Desk(redis, args.queue).stats().pending if redis else None
    counts = msgspec.structs.asdict(tally)
    if args.json:
        print_json([counts | figures | {"pending": pending}])
        sys.stdout.flush()
    else:
        delivered = ", ".join(f"{name} {count:,}" for name, count in counts.items() if count or name == "posts")
        waiting = "" if pending is None else f"; {pending:,} waiting for review"
        log.info("%s; %s%s.", delivered.capitalize(), words, waiting)


def _stored_in_queue(redis: Redis, queue: str) -> list[tuple[str, str]]:
    from review.lookups import Lookups

    try:
        return list(Lookups(redis, queue).stored())
    except RedisError as error:
        raise Setback(f"Redis did not list the stored posts ({str(error).rstrip('.')})", SERVER) from None


def _keywords(args: argparse.Namespace) -> list[str]:
    if not args.keywords:
        return []
    try:
        lines = args.keywords.read_text("utf-8-sig").splitlines()
    except UnicodeError:
        raise UsageError(f"{args.keywords} is not UTF-8 text; save it as that.") from None
    except OSError as error:
        raise UsageError(f"{args.keywords} cannot be read ({error.strerror}); check --keywords.") from None
    if not (keywords := [line.strip() for line in lines if line.strip()]):
        raise UsageError(f"{args.keywords} has no keywords; write a word or phrase on each line.")
    return keywords
