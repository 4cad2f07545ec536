"""upstander queue: the moderator's desk on the command line."""

import argparse

from upstander import wiring
from upstander.commands.queue.arguments import add_arguments

__all__ = ["add_arguments", "run"]


def run(args: argparse.Namespace) -> int | None:
    from review.desk import Desk
    from review.upkeep import upkeep
    from upstander.commands.queue import actions

    with wiring.open_redis(args) as redis:
        # With no worker or console running, nothing else applies retention or sends webhooks.
        upkeep(redis, send=False)
        status = getattr(actions, args.action.replace("-", "_") + "_command")(Desk(redis, args.queue), args)
        if args.action in ("decide", "decide-case", "undo", "webhook"):
            upkeep(redis)
        return status
