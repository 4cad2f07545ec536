"""The Faust worker. Nothing else imports Faust.

Faust's defaults lose posts: it acknowledges a record even when the agent raises, and restarts the agent without going
back. Here a record is acknowledged only once Redis has it, and a failure ends the process so that Kafka redelivers.
"""

import asyncio
import logging
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from typing import Any

import faust
import mode
import uvloop

from connectors import record
from connectors.batch import Batch
from connectors.topic import Topic
from worker.pipeline import Pipeline

log = logging.getLogger(__name__)

RECORDS_A_STEP = 32
LONGEST_WAIT = 0.02  # seconds, for a step to fill
SESSION_SECONDS = 10  # how long a killed worker's partitions stand still


def build_app(topic: Topic, group: str) -> faust.App:
    return faust.App(
        group,
        broker=[f"kafka://{server}" for server in topic.servers],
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
        stream_buffer_maxsize=4 * RECORDS_A_STEP,  # counts records, and one can hold a megabyte
        stream_recovery_delay=0,
    )


def run(pipeline: Pipeline, topic: Topic, group: str, default_queue: str) -> None:
    topic.create()
    asyncio.set_event_loop(uvloop.new_event_loop())
    app = build_app(topic, group)

    def step(messages: Sequence[Any]) -> None:
        pipeline.process([_unpack(message, default_queue) for message in messages])

    @app.agent(app.topic(topic.name, key_serializer="raw", value_serializer="raw"), concurrency=1)
    async def score_posts(stream: Any) -> None:
        stream = stream.noack()
        async for events in stream.noack_take(RECORDS_A_STEP, within=LONGEST_WAIT):
            await _in_thread(step, [event.message for event in events])
            for event in events:
                await stream.ack(event)

    @app.on_partitions_assigned.connect
    async def announce(_: faust.App, assigned: set[Any], **__: Any) -> None:
        log.info("Reading %d partitions of %s.", len(assigned), topic.name)

    app.finalize()
    mode.Worker(app, loop=app.loop, override_logging=False).execute_from_commandline()


def _unpack(message: Any, default_queue: str) -> Batch:
    # The timestamp tells this record from one at the same place in a topic that was deleted and made again.
    origin = f"{message.topic}.{message.partition}.{message.offset}.{round(message.timestamp * 1000)}"
    batch = record.unpack(message.value, dict(message.headers or ()), origin, default_queue)
    for letter in batch.dead_letters:
        log.warning("Record %s is a dead letter: %s.", letter.origin, letter.reason)
    return batch


async def _in_thread(work: Callable[..., None], *args: object) -> None:
    """Keep the event loop free for heartbeats. A daemon thread cannot hold up an exit while Redis is down."""
    done: Future[None] = Future()

    def call() -> None:
        done.set_running_or_notify_cancel()
        try:
            done.set_result(work(*args))
        except Exception as error:
            done.set_exception(error)

    threading.Thread(target=call, daemon=True).start()
    await asyncio.wrap_future(done)
