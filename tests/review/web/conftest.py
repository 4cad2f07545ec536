"""One `upstander serve` for the whole folder, on a Redis of its own so that its upkeep meets no other test."""

import pytest
from redis import Redis

from tests.conftest import Upstander
from tests.review.web.site import Site, start_serving
from tests.servers import RedisServer


@pytest.fixture(scope="session")
def served(tmp_path_factory):
    folder = tmp_path_factory.mktemp("console")
    with RedisServer(folder, "--appendfsync", "no") as server:
        process, url, log = start_serving(Upstander(folder / "home", server.url), folder)
        yield url, server.url, log
        process.kill()
        process.wait()


@pytest.fixture
def site(served):
    url, redis_url, log = served
    with Redis.from_url(redis_url) as redis, Site(url, redis, log) as site:
        yield site
    assert "Traceback" not in log.read_text()
