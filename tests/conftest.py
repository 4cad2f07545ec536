import json
import os
import signal
import subprocess
import sys
import uuid
from contextlib import closing

import pytest
from kafka import KafkaProducer
from redis import Redis

from tests.servers import KafkaServer, RedisServer

# A shell's background job ignores Ctrl-C, and so would every command that the tests start.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    """CI has every server and browser, so a skip there means that something went untested."""
    report = yield
    if report.skipped and os.environ.get("CI"):
        report.outcome = "failed"
        report.longrepr = f"A skip fails in CI. {report.longrepr[2]}"
    return report


@pytest.fixture(scope="session")
def redis_server(tmp_path_factory):
    with RedisServer(tmp_path_factory.mktemp("redis"), "--appendfsync", "no") as server:
        yield server


@pytest.fixture
def redis_url(redis_server):
    with Redis.from_url(redis_server.url) as client:
        client.flushall()
    return redis_server.url


@pytest.fixture
def redis(redis_url):
    with Redis.from_url(redis_url) as client:
        yield client


@pytest.fixture(scope="session")
def kafka_server(tmp_path_factory):
    if missing := KafkaServer.missing():
        pytest.skip(f"Kafka runs on Java and is fetched by Maven; not on PATH: {', '.join(missing)}")
    with KafkaServer(tmp_path_factory.mktemp("kafka")) as server:
        yield server


@pytest.fixture(scope="session")
def kafka(kafka_server):
    return kafka_server.address


class Upstander:
    """The command line, run as a user runs it."""

    def __init__(self, home, redis_url):
        self.started = []
        self.env = {name: value for name, value in os.environ.items() if not name.startswith("UPSTANDER_")}
        unique = uuid.uuid4().hex  # the broker outlives a test
        self.env |= {
            "UPSTANDER_HOME": str(home),
            "UPSTANDER_REDIS": redis_url,
            "UPSTANDER_TOPIC": f"posts-{unique}",
            "UPSTANDER_GROUP": f"group-{unique}",
        }

    def command(self, args):
        return [sys.executable, "-m", "upstander", *map(str, args)]

    def __call__(self, *args, input=None, check=True):
        done = subprocess.run(
            self.command(args), env=self.env, input=input or "", capture_output=True, text=True, timeout=300
        )
        assert "Traceback" not in done.stderr, done.stderr
        assert not check or done.returncode == 0, done.stderr
        return done

    def json(self, *args, input=None):
        # Not splitlines(): a JSON string can hold characters that it takes for line ends.
        return [json.loads(line) for line in self(*args, "--json", input=input).stdout.split("\n") if line]

    def produce(self, *values, headers=None):
        """Send records as another program would."""
        with closing(KafkaProducer(bootstrap_servers=self.env["UPSTANDER_KAFKA"])) as producer:
            for value in values:
                producer.send(self.env["UPSTANDER_TOPIC"], value, key=b"any", headers=headers).get(60)

    def start(self, *args, **options):
        self.started.append(subprocess.Popen(self.command(args), env=self.env, text=True, **options))
        return self.started[-1]


@pytest.fixture
def upstander(tmp_path, redis_url):
    runner = Upstander(tmp_path / "home", redis_url)
    yield runner
    for process in runner.started:
        process.kill()
        process.wait()
