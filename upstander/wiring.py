"""Builds the parts that the settings ask for."""

import argparse
import logging
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from typing import TYPE_CHECKING

from connectors.sink import Sink
from upstander.errors import UsageError

if TYPE_CHECKING:
    from redis import Redis

    from models.detector import Detector

log = logging.getLogger(__name__)


def open_redis(args: argparse.Namespace) -> AbstractContextManager["Redis"]:
    from review.connection import connect

    return connect(args.redis, args.home)


def load_detector(args: argparse.Namespace) -> "Detector":
    from models.detector import Detector

    return Detector.load(args.model, args.mode)


@contextmanager
def open_sink(args: argparse.Namespace, run: str | None = None) -> Iterator[Sink]:
    """Kafka if it is set, else the pipeline in this process. Batches add to the totals of `run`, if given."""
    with (_kafka_sink if args.kafka else _embedded_sink)(args, run) as sink:
        yield sink
        sink.flush()


@contextmanager
def _kafka_sink(args: argparse.Namespace, run: str | None) -> Iterator[Sink]:
    from connectors.producer import KafkaSink
    from connectors.topic import Topic

    for name in sorted(args.flags_given & {"mode", "model"}):
        raise UsageError(f"With Kafka the worker chooses the model; give --{name} to `upstander worker`.")
    with KafkaSink(Topic(args.kafka, args.topic, args.partitions), args.queue, run) as sink:
        yield sink


@contextmanager
def _embedded_sink(args: argparse.Namespace, run: str | None) -> Iterator[Sink]:
    from review.connection import risk_of_loss
    from worker.embedded import EmbeddedSink
    from worker.pipeline import Pipeline

    detector = load_detector(args)
    with open_redis(args) as redis:
        if risk := risk_of_loss(redis):
            log.warning("%s.", risk)
        yield EmbeddedSink(Pipeline(detector, redis), args.queue, run)
