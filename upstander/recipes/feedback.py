"""upstander train feedback"""

import argparse
import logging
from typing import TYPE_CHECKING

from upstander import settings, wiring
from upstander.errors import UsageError

if TYPE_CHECKING:
    from models.bundle import Manifest

log = logging.getLogger(__name__)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    settings.setting(
        parser, "--model", "the bundle to refit, if not the shipped one", type=settings.folder, metavar="DIR"
    )
    settings.add_queue(parser)


def train(args: argparse.Namespace) -> Manifest:
    from models.bundle import Bundle
    from models.training.feedback import Decision, train_feedback
    from review.desk import Desk
    from review.intake import Intake

    bundle = Bundle(args.model)
    if bundle.folder.resolve() == args.out.resolve():
        raise UsageError("--out is the bundle being refitted; give it another folder, so that the two can be compared.")
    with wiring.open_redis(args) as redis:
        override = Intake(redis).threshold(args.queue)
        decided = [
            (item.decision.time, item.text, Decision(item.decision.action == "uphold", item.sample))
            for item in Desk(redis, args.queue).feedback()
            if item.text and item.decision and item.language == bundle.manifest.language
        ]
    # A text that was decided twice counts once, by its last decision.
    decisions = {text: decision for _, text, decision in sorted(decided)}
    manifest = train_feedback(bundle, decisions, args.out, args.seed)
    log.info("Refitted to %s decisions. Each is scored below by a fit that left it out.", f"{len(decisions):,}")
    if override is not None:
        log.warning("The queue's own threshold, %s, overrides the bundle's; clear it when you change models.", override)
    return manifest
