"""Builds the parts that the settings ask for."""

import argparse
import logging
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from typing import TYPE_CHECKING

from connectors.batch import Stamper
from connectors.sink import Sink
from upstander.errors import UsageError

if TYPE_CHECKING:
    from redis import Redis

    from connectors.topic import Topic
    from models.detector import Detector

log = logging.getLogger(__name__)


def open_redis(args: argparse.Namespace) -> AbstractContextManager["Redis"]:
    from review.connection import connect

    return connect(args.redis, args.home)


def load_detector(args: argparse.Namespace) -> "Detector":
    from models.detector import Detector

    return Detector.load(args.model, args.mode)


@contextmanager
def open_sink(
    args: argparse.Namespace, stamper: Stamper | None = None, detector: "Detector | None" = None
) -> Iterator[Sink]:
    """Kafka if it is set, else the pipeline in this process, with `detector` if the caller has one loaded."""
    stamper = stamper or Stamper(args.queue)
    if args.kafka and not detector and (refused := args.flags_given & {"mode", "model"}):
        raise UsageError(f"With Kafka the worker chooses the model; give --{min(refused)} to `upstander worker`.")
    opening = (
        _kafka_sink(args, stamper) if args.kafka else _embedded_sink(args, stamper, detector or load_detector(args))
    )
    with opening as sink:
        yield sink
        sink.flush()


def topic(args: argparse.Namespace) -> "Topic":
    from connectors.topic import Topic

    return Topic(args.kafka, args.topic, args.partitions)


def _kafka_sink(args: argparse.Namespace, stamper: Stamper) -> AbstractContextManager[Sink]:
    from connectors.producer import KafkaSink

    return KafkaSink(topic(args), stamper)


@contextmanager
def _embedded_sink(args: argparse.Namespace, stamper: Stamper, detector: "Detector") -> Iterator[Sink]:
    from review import upkeep
    from review.connection import risk_of_loss
    from worker.embedded import EmbeddedSink
    from worker.pipeline import Pipeline

    with open_redis(args) as redis, upkeep.in_background(redis):
        if risk := risk_of_loss(redis):
            log.warning("%s.", risk)
        yield EmbeddedSink(Pipeline(detector, redis), stamper)
