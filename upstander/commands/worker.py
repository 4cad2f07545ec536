"""upstander worker: from Kafka, through the models, into the review queue."""

import argparse
import logging

from upstander import settings, wiring
from upstander.errors import UsageError

log = logging.getLogger(__name__)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    settings.add_pipeline(parser)
    settings.setting(parser, "--group", "workers in one group share the partitions", "upstander", metavar="NAME")
    settings.switch(parser, "--trust-redis", "start although Redis could lose posts, as on a managed server")


def run(args: argparse.Namespace) -> None:
    if not args.kafka:
        raise UsageError("The worker reads from Kafka; set --kafka HOST:PORT. `replay` and `watch` work without it.")

    from review import upkeep
    from review.connection import risk_of_loss
    from worker import app
    from worker.pipeline import Pipeline

    detector = wiring.load_detector(args)
    with wiring.open_redis(args) as redis:
        if not args.trust_redis and (risk := risk_of_loss(redis)):
            raise UsageError(f"{risk}, or pass --trust-redis.")
        log.info("Scoring with %s in %s mode.", detector.name, args.mode)
        with upkeep.in_background(redis):
            app.run(Pipeline(detector, redis), wiring.topic(args), args.group, args.queue)
