"""Builds the parts that the settings ask for."""

import argparse
import logging
import os
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from typing import TYPE_CHECKING

from connectors.batch import Stamper
from connectors.sink import Sink
from upstander.errors import UsageError
from upstander.settings import KAFKA_PASSWORD

if TYPE_CHECKING:
    import ssl

    from redis import Redis

    from connectors.cluster import Login
    from connectors.topic import Topic
    from models.routing import Router

log = logging.getLogger(__name__)


def open_redis(args: argparse.Namespace) -> AbstractContextManager[Redis]:
    from review.connection import connect

    return connect(args.redis, args.home)


def load_detector(args: argparse.Namespace) -> Router:
    from models.routing import Router

    return Router(args.model, args.mode, args.language, args.one_model)


@contextmanager
def open_sink(
    args: argparse.Namespace, stamper: Stamper | None = None, detector: Router | None = None
) -> Iterator[Sink]:
    """Kafka if it is set, else the pipeline in this process, with `detector` if the caller has one loaded."""
    stamper = stamper or Stamper(args.queue, language=args.language)
    if args.kafka and not detector and (refused := args.flags_given & {"mode", "model"}):
        raise UsageError(f"With Kafka the worker chooses the model; give --{min(refused)} to `upstander worker`.")
    opening = (
        _kafka_sink(args, stamper) if args.kafka else _embedded_sink(args, stamper, detector or load_detector(args))
    )
    with opening as sink:
        yield sink
        sink.flush()


def topic(args: argparse.Namespace) -> Topic:
    from connectors.cluster import Cluster
    from connectors.topic import Topic

    tls = _kafka_tls(args)
    return Topic(Cluster(args.kafka, tls, _kafka_login(args, encrypted=tls is not None)), args.topic, args.partitions)


def _kafka_tls(args: argparse.Namespace) -> ssl.SSLContext | None:
    import ssl

    if not (args.kafka_tls or args.kafka_ca or args.kafka_cert):
        return None
    try:
        context = ssl.create_default_context(cafile=args.kafka_ca)
        if args.kafka_cert:
            context.load_cert_chain(args.kafka_cert)
    except OSError as error:
        raise UsageError(f"--kafka-ca and --kafka-cert must name PEM files ({error.strerror}).") from error
    return context


def _kafka_login(args: argparse.Namespace, encrypted: bool) -> Login | None:
    from connectors.cluster import Login

    if not args.kafka_user:
        return None
    if not (password := os.environ.get(KAFKA_PASSWORD)):
        raise UsageError(f"--kafka-user needs its password; set {KAFKA_PASSWORD}.")
    if args.kafka_sasl == "PLAIN" and not encrypted:
        raise UsageError("PLAIN sends the password as it is; add --kafka-tls, or use SCRAM.")
    return Login(args.kafka_sasl, args.kafka_user, password)


def _kafka_sink(args: argparse.Namespace, stamper: Stamper) -> AbstractContextManager[Sink]:
    from connectors.producer import KafkaSink

    return KafkaSink(topic(args), stamper)


@contextmanager
def _embedded_sink(args: argparse.Namespace, stamper: Stamper, detector: Router) -> Iterator[Sink]:
    from review import upkeep
    from review.connection import risk_of_loss
    from worker.embedded import EmbeddedSink
    from worker.pipeline import Pipeline

    with open_redis(args) as redis, upkeep.in_background(redis):
        if risk := risk_of_loss(redis):
            log.warning("%s.", risk)
        yield EmbeddedSink(Pipeline(detector, redis), stamper, args.threads)
