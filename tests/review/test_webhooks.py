import base64
import hashlib
import hmac
import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from review import webhooks
from review.layout import Keys
from review.upkeep import upkeep
from tests.review.desk import deletion, post, store


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        self.server.requests.append((self.path, self.headers, self.rfile.read(int(self.headers["content-length"]))))
        self.send_response(self.server.status)
        self.send_header("location", "/elsewhere")
        self.end_headers()

    def log_message(self, *_):
        pass


@pytest.fixture
def receiver(desk):
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.requests, server.status = [], 204
        server.secret = desk.set_webhook(f"http://127.0.0.1:{server.server_port}/hook?key=1", "admin")
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


def bodies(receiver):
    return [json.loads(body) for _, _, body in receiver.requests]


def make_all_due(redis):
    outbox = Keys("default").outbox
    redis.zadd(outbox, dict.fromkeys(redis.zrange(outbox, 0, -1), 0))


def test_new_cases_decisions_and_undos_are_sent_once_and_signed(redis, desk, receiver):
    store(redis, *(post(n, target="user_t") for n in range(5)))
    desk.decide("x:1", "uphold", "mod_1")
    desk.undo("mod_1")
    upkeep(redis)
    upkeep(redis)

    case, decision, undo = bodies(receiver)
    assert (case["type"], case["data"]["case"]["target"]) == ("case.opened", "user_t")
    assert (decision["type"], decision["data"]["post"]["text"]) == ("post.upheld", "attack 1")
    assert (undo["type"], undo["data"]["event"]["moderator"]) == ("decision.undone", "mod_1")
    key = base64.b64decode(receiver.secret.removeprefix("whsec_"))
    for path, headers, body in receiver.requests:
        signed = f"{headers['webhook-id']}.{headers['webhook-timestamp']}.".encode() + body
        signature = base64.b64encode(hmac.new(key, signed, hashlib.sha256).digest()).decode()
        assert (path, headers["webhook-signature"]) == ("/hook?key=1", f"v1,{signature}")


@pytest.mark.parametrize("status", [500, 307])
def test_failed_webhook_is_tried_again_later_with_the_same_id_and_no_deleted_text(redis, desk, receiver, status):
    receiver.status = status
    store(redis, post(1))
    desk.decide("x:1", "uphold", "mod_1")
    upkeep(redis)
    [(_, due)] = redis.zrange(Keys("default").outbox, 0, -1, withscores=True)
    assert due >= desk.item("x:1").decision.time + webhooks.PAUSES[0]

    store(redis, deletion(1))
    receiver.status = 200
    make_all_due(redis)
    upkeep(redis)
    assert [body["data"]["post"]["text"] for body in bodies(receiver)] == ["attack 1", None]
    assert len({(path, headers["webhook-id"]) for path, headers, _ in receiver.requests}) == 1
    assert desk.stats().webhooks_waiting == 0


def test_webhook_that_is_given_up_on_is_kept_and_can_be_retried(redis, desk, receiver):
    receiver.status = 500
    store(redis, post(1))
    desk.decide("x:1", "dismiss", "mod_1")
    for _ in range(len(webhooks.PAUSES) + 1):
        make_all_due(redis)
        upkeep(redis)
    assert (desk.stats().webhooks_waiting, desk.stats().webhooks_failed) == (0, 1)
    receiver.status = 200
    assert desk.retry_webhooks() == 1
    upkeep(redis)
    assert (desk.stats().webhooks_waiting, desk.stats().webhooks_failed) == (0, 0)


def test_posts_from_a_labelled_file_trigger_no_webhook(redis, desk, receiver):
    store(redis, *(post(n, target="user_t", label=True) for n in range(3)))
    assert len(desk.decide_case(1, "uphold", "mod_1").done) == len(desk.undo("mod_1").done) == 3
    upkeep(redis)
    assert receiver.requests == []


def test_command_line_alone_sends_its_decisions(redis, upstander, receiver):
    store(redis, post(1))
    upstander("queue", "decide", "x:1", "escalate", "--moderator", "mod_1")
    assert [body["type"] for body in bodies(receiver)] == ["post.escalated"]


def test_secret_and_path_stay_out_of_the_settings_and_the_audit_log(desk, receiver):
    assert receiver.secret not in repr(desk.settings())
    assert [entry.note for entry in desk.audit().entries] == ["webhook: 127.0.0.1"]
