"""`upstander serve` and `upstander users`, from the command line."""

import re
import socket

import httpx

from review.desk import Desk
from review.web.accounts import Accounts
from tests.review.web.site import ATTACK, start_serving
from tests.servers import RedisServer, wait_until


def api_client(upstander, url):
    token = upstander.json("users", "add", "script")[0]["token"]
    return httpx.Client(base_url=url, headers={"Authorization": f"Bearer {token}"}, timeout=120, trust_env=False)


def test_the_first_start_prints_a_link_and_a_dead_redis_is_a_503_until_it_is_back(upstander, tmp_path):
    with RedisServer(tmp_path / "redis") as server:
        upstander.env["UPSTANDER_REDIS"] = server.url
        process, url, log = start_serving(upstander, tmp_path, "--allowed-hosts", "console")
        assert url.startswith("http://127.0.0.1:")
        with api_client(upstander, url) as client:
            link = re.search(r"\S+/login#\S+", log.read_text())[0]
            assert client.post("/login", data={"secret": link}).status_code == 303
            assert client.get("/users", headers={"Host": "localhost"}).status_code == 200
            assert client.get("/healthz", headers={"Host": "console"}).status_code == 200

            server.kill()
            for path in ("/healthz", "/api/queue", "/queue"):
                answer = client.get(path)
                assert answer.status_code == 503 and "Redis failed" in answer.text
            server.start()
            wait_until(lambda: client.get("/api/queue").status_code == 200)
        process.terminate()
        process.wait()
    assert "Traceback" not in log.read_text()


def test_the_link_is_printed_again_only_until_it_is_used(redis):
    accounts, url = Accounts(redis), "https://review.example"
    assert accounts.console_started(url).startswith(url + "/login#")
    assert accounts.log_in(accounts.console_started(url).partition("#")[2])
    assert accounts.console_started(url) is None


def test_a_busy_port_is_one_sentence(upstander):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        done = upstander("serve", "--port", taken.getsockname()[1], check=False)
    assert done.returncode == 1 and "choose another --port" in done.stderr


def test_with_kafka_posts_are_accepted_by_the_broker_and_scored_by_the_worker(upstander, kafka, redis, tmp_path):
    upstander.env["UPSTANDER_KAFKA"] = kafka
    _, url, _ = start_serving(upstander, tmp_path)
    with api_client(upstander, url) as client:
        (id,) = client.post("/api/posts", json={"text": ATTACK}).json()["ids"]
    assert Desk(redis).stats().seen == 0
    upstander.start("worker", "--mode", "fast")
    wait_until(lambda: Desk(redis).stats().pending)
    assert Desk(redis).item(id).text == ATTACK


def test_users_are_added_listed_given_new_secrets_and_revoked(upstander, redis):
    accounts = Accounts(redis)
    (added,) = upstander.json("users", "add", "user_07", "--role", "admin")
    assert accounts.user_of("token", added["token"]).is_admin
    assert accounts.log_in(upstander("users", "link", "user_07").stdout.strip().partition("#")[2])
    assert [(user["name"], user["role"]) for user in upstander.json("users", "list")] == [("user_07", "admin")]

    token = upstander("users", "token", "user_07").stdout.strip()
    assert accounts.user_of("token", token) and not accounts.user_of("token", added["token"])
    upstander("users", "revoke", "user_07")
    assert not accounts.user_of("token", token)
    assert "no user named" in upstander("users", "link", "user_07", check=False).stderr


def test_users_of_another_version_are_refused(upstander, redis):
    redis.set("upstander-access:version", 2)
    assert "another version" in upstander("users", "list", check=False).stderr
