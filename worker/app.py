"""The Faust worker. Nothing else imports Faust.

Faust's defaults lose posts: it acknowledges a record even when the agent raises, and restarts the agent without going
back. Here a record is acknowledged only once Redis has it, and a failure ends the process so that Kafka redelivers.
"""

import asyncio
import logging
import os
import threading
from collections.abc import Sequence
from typing import Any

import faust
import mode
import uvloop
from faust.transport.drivers import aiokafka

from connectors import record
from connectors.batch import Batch
from connectors.cluster import Cluster
from connectors.topic import Topic
from worker.conveyor import Threads
from worker.metrics import Metrics
from worker.pipeline import Pipeline
from worker.progress import Progress
from worker.tray import Tray

log = logging.getLogger(__name__)
# It logs every attempt to reach a broker that is away. `Progress` says so too, every few seconds.
logging.getLogger("aiokafka").setLevel(logging.CRITICAL)

STEP_BYTES = 1_000_000
RECORD_BYTES = 500  # what a record costs besides its posts, so that a step holds at most 2,000
LONGEST_WAIT = 0.02  # seconds, for a step to fill
SESSION_SECONDS = 10  # how long a killed worker's partitions stand still
STOP_SECONDS = 10  # Faust waits for the batch in hand, for ever if Redis is away


def run(pipeline: Pipeline, topic: Topic, group: str, default_queue: str, progress: Progress, metrics: Metrics) -> None:
    asyncio.set_event_loop(uvloop.new_event_loop())
    app = _build_app(topic.cluster, group)
    app.transport.Consumer = _Consumer  # type: ignore[misc]
    thread = Threads(1)  # keeps the event loop free for heartbeats and commits

    def step(messages: Sequence[Any]) -> None:
        with progress.step():
            scored = pipeline.score([_unpack(message, default_queue) for message in messages])
            pipeline.store(scored)
        metrics.count(scored, sent_at=(message.timestamp for message in messages))

    @app.agent(app.topic(topic.name, key_serializer="raw", value_serializer="raw"), concurrency=1)
    async def score_posts(stream: Any) -> None:
        stream, tray = stream.noack(), Tray[Any](STEP_BYTES, LONGEST_WAIT)

        async def fill() -> None:
            async for event in stream.events():
                await tray.put(event, RECORD_BYTES + len(event.message.value or b""))

        async def empty() -> None:
            while events := await tray.take():
                await asyncio.wrap_future(thread.submit(step, [event.message for event in events]))
                for event in events:
                    await stream.ack(event)

        await asyncio.gather(fill(), empty())

    @app.on_partitions_assigned.connect
    async def note_partitions(_: Any, /, *arguments: Any, **__: Any) -> None:
        [assigned] = arguments
        progress.assign(frozenset(part.partition for part in assigned))
        log.info("Reading %d partitions of %s.", len(assigned), topic.name)

    app.finalize()
    mode.Worker(app, loop=app.loop, override_logging=False).execute_from_commandline()


class _Consumer(aiokafka.Consumer):
    """Faust sleeps for a second whenever its buffer is full, and the buffer holds less work than that."""

    logger = logging.getLogger("faust")

    async def _wait_next_records(self, timeout: float) -> Any:
        if self.flow_active and not self._get_active_partitions():
            await self.sleep(LONGEST_WAIT)
            return {}, set()
        return await super()._wait_next_records(min(timeout, 5 * LONGEST_WAIT))


class _App(faust.App):
    logger = logging.getLogger("faust")

    def _create_directories(self) -> None:
        """Faust would make folders for tables, which we have none of, in a working folder that may be read-only."""

    async def stop(self) -> None:
        deadline = threading.Timer(STOP_SECONDS, _give_up)
        deadline.daemon = True
        deadline.start()
        await super().stop()


def _give_up() -> None:
    log.warning("Stopping with records in hand; Kafka will deliver them again.")
    os._exit(1)


def _build_app(cluster: Cluster, group: str) -> faust.App:
    return _App(
        group,
        broker=[f"kafka://{server}" for server in cluster.servers],
        broker_credentials=_credentials(cluster),
        store="memory://",
        web_enabled=False,
        topic_disable_leader=True,
        topic_allow_declare=False,
        table_standby_replicas=0,
        agent_supervisor=mode.CrashingSupervisor,
        consumer_auto_offset_reset="earliest",
        broker_session_timeout=SESSION_SECONDS,
        broker_heartbeat_interval=1,
        broker_commit_interval=1,
        stream_buffer_maxsize=128,  # counts records, and one can hold a megabyte
        stream_recovery_delay=0,
    )


def _credentials(cluster: Cluster) -> Any:
    if login := cluster.login:
        return faust.SASLCredentials(
            username=login.user, password=login.password, mechanism=login.mechanism, ssl_context=cluster.tls
        )
    return cluster.tls


def _unpack(message: Any, default_queue: str) -> Batch:
    # The timestamp tells this record from one at the same place in a topic that was deleted and made again.
    origin = f"{message.topic}.{message.partition}.{message.offset}.{round(message.timestamp * 1000)}"
    batch = record.unpack(message.value, dict(message.headers or ()), origin, default_queue)
    if batch.dead_letters:  # the reason can quote the record, so it stays out of the log
        log.warning("Record %s could not be read; `upstander queue dead-letters` says why.", origin)
    return batch
