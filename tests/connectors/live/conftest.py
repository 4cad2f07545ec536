import sys
import time

import pytest

from connectors.errors import ConnectorError
from connectors.live.delivery import Delivery
from connectors.x.api import Api
from connectors.x.budget import Budget
from connectors.x.watch import Plan, watch
from tests.connectors.live.hurried import hurry
from tests.connectors.live.jetstream_server import JetstreamServer
from tests.connectors.live.x_server import TOKEN, XServer
from tests.servers import ROOT


class Inbox:
    """A sink that keeps what was flushed."""

    def __init__(self):
        self.events, self._unflushed = [], []
        self.dead = False

    def send(self, posts):
        self._unflushed += posts

    def flush(self):
        posts, self._unflushed = self._unflushed, []
        if self.dead:
            raise ConnectorError("The sink is dead.")
        self.events += posts

    def ids(self, kind="post"):
        return sorted(event.id for event in self.events if event.kind == kind)

    def has(self, ids):
        return set(ids) <= {event.id for event in self.events}


class Scripted(Delivery):
    """Runs a script between the watcher's steps. The script yields conditions to wait for; its end is a Ctrl-C."""

    def __init__(self, sink, script):
        super().__init__(sink, None, lambda tally: None)
        self._script, self._condition = script, lambda: True
        self._deadline = time.monotonic() + 120

    def tick(self):
        assert time.monotonic() < self._deadline, f"still waiting for {self._condition}"
        if self._script and self._condition():
            self._condition = next(self._script, None)
            if self._condition is None:
                raise KeyboardInterrupt

    def run(self, watcher):
        try:
            watcher(self)
        except KeyboardInterrupt:
            if self._condition is not None:
                raise
        return self.tally


@pytest.fixture(autouse=True)
def quick_waits(monkeypatch):
    hurry(monkeypatch.setattr)


@pytest.fixture
def travel(monkeypatch):
    """Moves the wall clock on by some days, for the watcher and the stand-ins alike."""

    def by(days):
        before = time.time
        monkeypatch.setattr(time, "time", lambda: before() + days * 86_400)

    by((1.5 - time.time() / 86_400 % 1) % 1)  # to noon, so that no test meets midnight by chance
    return by


@pytest.fixture
def inbox():
    return Inbox()


@pytest.fixture
def scripted(inbox):
    return lambda script: Scripted(inbox, script)


@pytest.fixture
def x():
    with XServer() as server:
        yield server


@pytest.fixture
def jetstream():
    with JetstreamServer() as server:
        yield server


@pytest.fixture
def watch_x(x, scripted, tmp_path, travel):
    """Runs the X watcher in this process: until it has caught up, or to the end of a script."""

    def run(script=None, queries=("topic",), queue="default", budget=100_000, stream=False, stored=list, hours=1):
        api = Api(x.url, TOKEN, Budget(tmp_path, budget))
        plan = Plan(queries, queue, hours * 3600, interval=30, stream=stream, once=script is None)
        return scripted(script).run(lambda delivery: watch(api, delivery, tmp_path, plan, {queue: stored}))

    return run


@pytest.fixture
def upstander(upstander, x, jetstream):
    """The command line with quick waits, and every endpoint on a stand-in."""
    upstander.command = lambda args: [sys.executable, "-m", "tests.connectors.live.hurried", *map(str, args)]
    upstander.env |= {
        "PYTHONPATH": str(ROOT),
        "UPSTANDER_MODE": "fast",
        "UPSTANDER_X_API": x.url,
        "UPSTANDER_X_TOKEN": TOKEN,
        "UPSTANDER_JETSTREAM": jetstream.url,
        "UPSTANDER_BLUESKY_API": jetstream.api,
    }
    return upstander
