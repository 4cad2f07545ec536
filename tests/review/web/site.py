"""Drives a running console as its users do."""

import re
import uuid
from contextlib import ExitStack

import httpx

from connectors.batch import Batch
from connectors.post import Post
from review.desk import Desk
from review.intake import Intake
from review.web.accounts import Accounts
from tests.models.verdicts import verdicts_from
from tests.servers import wait_until

ATTACK = "you are a stupid ugly idiot"
KINDNESS = "what a lovely morning for a walk"


def start_serving(upstander, folder, *options):
    """Return the process, its address and its log."""
    log = folder / f"serve-{uuid.uuid4().hex}.log"
    with log.open("w") as output:
        process = upstander.start("serve", "--port", 0, "--mode", "fast", *options, stdout=output, stderr=output)
    wait_until(lambda: "Ctrl-C" in log.read_text() or process.poll() is not None)
    assert process.poll() is None, log.read_text()
    return process, re.search(r"is at (\S+),", log.read_text())[1], log


class Site(ExitStack):
    """An emptied Redis behind the server, with an admin and the moderators mod_1 and mod_2."""

    def __init__(self, url, redis, log):
        super().__init__()
        redis.flushall()
        self.url, self.redis, self.log = url, redis, log
        self.desk, self.accounts = Desk(redis), Accounts(redis)
        roles = {"admin": "admin", "mod_1": "moderator", "mod_2": "moderator"}
        self.tokens = {name: self.accounts.add(name, role) for name, role in roles.items()}
        self.accounts.console_started(url)

    def client(self, **options):
        return self.enter_context(
            httpx.Client(base_url=self.url, timeout=120, verify=False, trust_env=False, **options)
        )

    def api(self, name="mod_1"):
        return self.client(headers={"Authorization": f"Bearer {self.tokens[name]}"})

    def console(self, name="mod_1"):
        """A logged-in client, whose `submit` posts a form with its CSRF token."""
        client = self.client(follow_redirects=True)
        client.post("/login", data={"secret": self.tokens[name]}, follow_redirects=False)
        csrf = re.search(r'name="csrf" value="(\w+)"', client.get("/try").text)[1]
        client.submit = lambda path, **fields: client.post(path, data={"csrf": csrf, **fields})
        client.csrf = csrf
        return client

    def queue(self, *posts, **verdict):
        """Queue texts or posts, the first with the highest score. Return their ids."""
        posts = [Post(post, uuid.uuid4().hex[:8]) if isinstance(post, str) else post for post in posts]
        scores = [0.99 - 0.4 * place / len(posts) for place in range(len(posts))]
        Intake(self.redis).store([(Batch(uuid.uuid4().hex, "default", posts), verdicts_from(scores, **verdict))])
        return [post.key for post in posts]

    def queue_case(self):
        return self.queue(*(Post(f"jab {n}", f"j{n}", author="user_01", targets=("user_02",)) for n in range(3)))

    def states(self, ids):
        return [self.desk.item(id).state for id in ids]
