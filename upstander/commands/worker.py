"""upstander worker: from Kafka, through the models, into the review queue."""

import argparse
import logging

from upstander import settings, wiring
from upstander.errors import UsageError

log = logging.getLogger(__name__)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    settings.add_model(parser)
    settings.add_queue(parser)
    settings.add_kafka(parser)
    settings.add_group(parser)
    settings.add_log_format(parser)
    settings.setting(parser, "--monitor", "serve /healthz and /metrics here", type=_address, metavar="[HOST:]PORT")
    stall = "seconds without progress that fail /healthz"
    settings.setting(parser, "--stall-seconds", stall, 120, type=settings.positive, metavar="N")
    settings.switch(parser, "--trust-redis", "start although Redis could lose posts, as on a managed server")


def _address(text: str) -> tuple[str, int]:
    host, _, port = text.rpartition(":")
    if not (port.isdecimal() and 0 < int(port) < 2**16):
        raise argparse.ArgumentTypeError(f"{text!r} is not a port, or a host and a port")
    return host or "127.0.0.1", int(port)


def run(args: argparse.Namespace) -> None:
    if not args.kafka:
        raise UsageError("The worker reads from Kafka; set --kafka HOST:PORT. `replay` and `watch` work without it.")

    from review import upkeep
    from review.connection import risk_of_loss
    from worker import app, monitor
    from worker.metrics import Metrics
    from worker.pipeline import Pipeline
    from worker.progress import Progress

    topic, detector = wiring.topic(args), wiring.load_detector(args)
    with wiring.open_redis(args) as redis, upkeep.in_background(redis):
        if not args.trust_redis and (risk := risk_of_loss(redis)):
            raise UsageError(f"{risk}, or pass --trust-redis.")
        topic.create()
        progress = Progress(topic, args.group, args.stall_seconds)
        progress.start()
        metrics = Metrics(progress, redis)
        if args.monitor:
            try:
                monitor.serve(args.monitor, metrics, progress)
            except OSError as error:
                raise UsageError(f"--monitor cannot listen there ({error.strerror}); choose another port.") from error
        log.info("Scoring with %s in %s mode.", detector.name, args.mode)
        app.run(Pipeline(detector, redis), topic, args.group, args.queue, progress, metrics)
