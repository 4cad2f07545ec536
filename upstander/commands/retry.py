"""upstander retry: reads dead letters again, as after an upgrade."""

import argparse
from typing import TYPE_CHECKING

from upstander import settings, wiring
from upstander.errors import UsageError
from upstander.terminal import print_json, print_table

if TYPE_CHECKING:
    from connectors.sink import Sink
    from review.desk import Desk
    from review.records import Letter


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("ids", nargs="*", type=settings.count, metavar="ID", help="dead letters; all, if none is named")
    settings.add_pipeline(parser)
    settings.add_json(parser)


def run(args: argparse.Namespace) -> int:
    from review.desk import Desk

    with wiring.open_redis(args) as redis, wiring.open_sink(args) as sink:
        desk = Desk(redis, args.queue)
        letters = _letters(desk)
        if unknown := set(args.ids) - {letter.id for letter in letters}:
            raise UsageError(f"There is no dead letter {min(unknown)}; `upstander queue dead-letters` lists them.")
        outcomes = [_retry(letter, desk, sink) for letter in letters if letter.id in args.ids or not args.ids]
    if args.json:
        print_json(outcomes)
    elif outcomes:
        print_table(("id", "posts sent", "still unreadable"), (tuple(o.values()) for o in outcomes), "still unreadable")
    else:
        print(f"No dead letters in {args.queue}.")
    return int(any(outcome["reason"] for outcome in outcomes))


def _letters(desk: Desk) -> list[Letter]:
    letters: list[Letter] = []
    while page := desk.dead_letters(offset=len(letters)):
        letters += page
    return letters


def _retry(letter: Letter, desk: Desk, sink: Sink) -> dict[str, object]:
    """The letter goes only once all of it is read and safely delivered."""
    from connectors import record

    if letter.payload is None:
        return {"id": letter.id, "sent": 0, "reason": "its text was deleted"}
    batch = record.unpack(letter.payload.encode(), {}, f"{letter.origin}.retry", desk.queue)
    sink.send(batch.posts)
    sink.flush()
    reason = batch.dead_letters[0].reason if batch.dead_letters else None
    if not reason:
        desk.drop_dead_letters([letter.id])
    return {"id": letter.id, "sent": len(batch.posts), "reason": reason}
