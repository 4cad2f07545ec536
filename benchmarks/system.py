"""A whole deployment on loopback: Kafka, Redis, and Upstander's commands as processes."""

import os
import subprocess
import tempfile
from contextlib import ExitStack, contextmanager
from pathlib import Path

from redis import Redis

from benchmarks import harness
from connectors.cluster import Cluster
from connectors.topic import Topic
from review.desk import Desk
from tests.servers import KafkaServer, RedisServer


class System:
    """A name is a topic, with a group of workers and a queue of its own."""

    def __init__(self, folder, kafka, store):
        self.folder, self.kafka, self.store = folder, kafka, store
        self.redis = Redis.from_url(store.url, retry=None)
        self._started = []

    def env(self, name, kafka=True):
        settings = {"HOME": self.folder, "REDIS": self.store.url, "KAFKA": self.kafka.address if kafka else ""}
        settings |= dict.fromkeys(("TOPIC", "GROUP", "QUEUE"), name)
        return {f"UPSTANDER_{key}": str(value) for key, value in settings.items()}

    def topic(self, name):
        return Topic(Cluster(self.kafka.address), name, partitions=6)

    def desk(self, name):
        return Desk(self.redis, name)

    def start(self, name, *arguments, one_core=False, kafka=True):
        with (self.folder / "commands.log").open("a") as log:
            process = subprocess.Popen(
                [*harness.UPSTANDER, *map(str, arguments)],
                env=os.environ | harness.ONE_THREAD | self.env(name, kafka),
                stdout=log,
                stderr=log,
                preexec_fn=harness.on_one_core if one_core else None,
            )
        self._started.append(process)
        return process

    def fill(self, name, posts):
        """Replay a file into the topic, with no worker to read it yet."""
        assert self.start(name, "replay", posts).wait() == 0

    def stop_commands(self):
        while self._started:
            process = self._started.pop()
            process.kill()
            process.wait()


@contextmanager
def running():
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        kafka, store = map(stack.enter_context, (KafkaServer(folder / "kafka"), RedisServer(folder / "redis")))
        system = System(folder, kafka, store)
        stack.callback(system.stop_commands)
        try:
            yield system
        except Exception as error:
            error.add_note("The commands' last output:\n" + (folder / "commands.log").read_text()[-4000:])
            raise
