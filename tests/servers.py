"""Real Redis and Kafka servers on loopback, for tests and benchmarks."""

import os
import shutil
import signal
import socket
import subprocess
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import redis

from review.embedded import DURABLE, server_program

ROOT = Path(__file__).parent.parent


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def wait_until(condition, seconds=120, pause=0.05):
    """Return the condition's first true value."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"still false after {seconds} s: {condition}")
        time.sleep(pause)
    return value


class Server:
    """Keeps its port and data from one start to the next."""

    def __init__(self, folder):
        self.folder = Path(folder)
        self.folder.mkdir(parents=True, exist_ok=True)
        self.port = free_port()

    def start(self):
        log_path = self.folder / "server.log"
        with log_path.open("a") as log:
            self.process = self.spawn(cwd=self.folder, stdin=subprocess.DEVNULL, stdout=log, stderr=log)
        wait_until(lambda: self.process.poll() is not None or self.answers(), seconds=300)
        if self.process.poll() is not None:
            raise RuntimeError(f"the server did not start:\n{log_path.read_text()}")
        return self

    def kill(self):
        self.process.kill()
        self.process.wait()

    @contextmanager
    def frozen(self):
        """Keeps its connections open, and answers nothing."""
        self.process.send_signal(signal.SIGSTOP)
        try:
            os.waitpid(self.process.pid, os.WUNTRACED)  # its threads can still answer until the last has stopped
            yield
        finally:
            self.process.send_signal(signal.SIGCONT)

    def __enter__(self):
        return self.start()

    def __exit__(self, *_):
        self.kill()


class RedisServer(Server):
    def __init__(self, folder, *options, password=None):
        super().__init__(folder)
        self.options = (*options, "--requirepass", password) if password else options
        self.url = f"redis://{f':{password}@' if password else ''}127.0.0.1:{self.port}/0"

    def spawn(self, **streams):
        address = ("--bind", "127.0.0.1", "--port", str(self.port))
        return subprocess.Popen([server_program(), *address, *DURABLE, *self.options], **streams)

    def answers(self):
        with suppress(redis.ConnectionError), redis.Redis.from_url(self.url, retry=None) as client:
            return client.ping()


class KafkaServer(Server):
    """Lines in `extra.properties` in its folder override the broker's settings."""

    @staticmethod
    def missing():
        return [program for program in ("java", "mvn") if not shutil.which(program)]

    @property
    def address(self):
        return f"127.0.0.1:{self.port}"

    def spawn(self, **streams):
        extra = self.folder / "extra.properties"
        extra.touch()
        settings = {"KAFKA_PORT": str(self.port), "KAFKA_DATA": str(self.folder), "KAFKA_PROPERTIES": str(extra)}
        return subprocess.Popen([ROOT / "deploy/kafka/run.sh"], env=os.environ | settings, **streams)

    def answers(self):
        with suppress(OSError), socket.create_connection(("127.0.0.1", self.port), timeout=1):
            return True
