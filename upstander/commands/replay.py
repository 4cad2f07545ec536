"""upstander replay: files through the pipeline, and the results."""

import argparse
import logging
import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from typing import TYPE_CHECKING

from connectors import pacing
from connectors.batch import Stamper
from connectors.bookmark import Bookmark, Place, open_bookmark
from connectors.post import Post
from upstander import inputs, settings, wiring
from upstander.errors import UsageError
from upstander.terminal import harmless, print_json

if TYPE_CHECKING:
    from rich.progress import Progress

    from connectors.files.reader import PostFile
    from review.figures import RunTotals
    from review.intake import Intake

log = logging.getLogger(__name__)

BOOKMARK_SECONDS = 1
PATIENCE_SECONDS = 15
# These change how fast a replay goes or what it prints, and not what it sends or where.
_FREE_ON_RESUME = {"rate", "speed", "wait", "json", "restart", "threads", "log_format", "flags_given", "files"}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("files", nargs="+", metavar="FILE", help="files of posts, or - for standard input")
    settings.setting(parser, "--rate", "posts a second, at most", type=settings.positive, metavar="N")
    settings.setting(parser, "--speed", "a multiple of the original timing", type=settings.positive, metavar="X")
    settings.switch(parser, "--wait", "with Kafka, stay until a worker has scored every post")
    parser.add_argument("--restart", action="store_true", help="start an interrupted replay from its first post")
    settings.add_pipeline(parser)
    settings.add_json(parser)
    inputs.add_arguments(parser)


def run(args: argparse.Namespace) -> None:
    from review.intake import Intake
    from upstander.progress import progress_bar

    if args.rate and args.speed:
        raise UsageError("--rate and --speed both set the pace; give one of them.")
    with ExitStack() as stack:
        files = [stack.enter_context(inputs.open_file(name, args)) for name in args.files]
        intake = Intake(stack.enter_context(wiring.open_redis(args))) if args.wait or not args.kafka else None
        fixed = sorted((name, value) for name, value in vars(args).items() if name not in _FREE_ON_RESUME)
        bookmark = stack.enter_context(open_bookmark(args.home / "replays", args.files, fixed))
        place = _starting_place(args, bookmark, intake)
        with progress_bar() as progress:
            sent, refused = _send(args, _read(files, progress), bookmark, place)
            totals = _await_totals(intake, args.queue, place.run, sent, progress) if intake else None
        bookmark.remove()
    _report(args, sent, refused + sum(file.broken for file in files), totals)


def _starting_place(args: argparse.Namespace, bookmark: Bookmark, intake: Intake | None) -> Place:
    place = bookmark.load()
    emptied = intake and not args.kafka and _handled(intake.totals(args.queue, place.run)) < place.position
    if args.restart or emptied:
        place = Place()
    if place.position:
        log.info("Resuming after %s posts; --restart starts from the first.", f"{place.position:,}")
    bookmark.save(place)
    return place


def _read(files: Sequence[PostFile], progress: Progress) -> Iterator[Sequence[Post]]:
    for file in files:
        task, count = progress.add_task(harmless(file.name), total=file.size, posts=0), 0
        for posts in file:
            yield posts
            count += len(posts)
            progress.update(task, completed=file.position, posts=count)
        progress.update(task, total=1, completed=1)


def _send(
    args: argparse.Namespace, batches: Iterator[Sequence[Post]], bookmark: Bookmark, place: Place
) -> tuple[int, int]:
    """Return how many events the run has delivered, and how many were too large to."""
    if args.speed:
        groups = pacing.at_speed(batches, args.speed)
    else:
        groups = pacing.at_rate(batches, args.rate) if args.rate else ((0.0, posts) for posts in batches)
    stamper = Stamper(args.queue, place.run, place.position, args.language)
    with wiring.open_sink(args, stamper) as sink:
        saved = time.monotonic()
        for posts in pacing.on_time(pacing.skip(groups, place.position)):
            sink.send(posts)
            if time.monotonic() - saved > BOOKMARK_SECONDS:
                sink.flush()
                bookmark.save(Place(place.run, stamper.position, place.refused + sink.refused))
                saved = time.monotonic()
    refused = place.refused + sink.refused
    return stamper.position - refused, refused


def _handled(totals: RunTotals) -> int:
    return totals.seen + totals.deleted + totals.dead_letters


def _await_totals(intake: Intake, queue: str, run: str, sent: int, progress: Progress) -> RunTotals:
    totals = intake.totals(queue, run)
    if _handled(totals) >= sent:
        return totals
    task = progress.add_task("scored", total=sent, posts=0)
    hint_at: float | None = time.monotonic() + PATIENCE_SECONDS
    while _handled(totals) < sent:
        time.sleep(0.05)
        totals = intake.totals(queue, run)
        progress.update(task, completed=_handled(totals), posts=_handled(totals))
        if hint_at and time.monotonic() > hint_at and not _handled(totals):
            log.info("Kafka has every post, but none is scored yet. Does a worker run, on the same Redis?")
            hint_at = None
    return totals


def _report(args: argparse.Namespace, sent: int, broken: int, totals: RunTotals | None) -> None:
    from upstander.replay_report import print_report, report

    if args.json:
        print_json([report(sent, broken, totals)])
    else:
        print_report(sent, broken, totals, args.queue)
