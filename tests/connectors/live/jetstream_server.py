"""A stand-in for Jetstream and for handle look-up, written from their documentation."""

import json
import socket
import threading
import time
from contextlib import suppress
from itertools import count
from urllib.parse import parse_qs, urlsplit

from websockets.exceptions import ConnectionClosed
from websockets.protocol import State
from websockets.sync.server import serve

from tests.servers import free_port

POSTS = "app.bsky.feed.post"
LOOK_BACK_US = 36 * 3600 * 10**6


def did(number):
    return f"did:plc:user{number:02}"


def address(author, rkey):
    return f"at://{did(author)}/{POSTS}/{rkey}"


class JetstreamServer:
    """Keeps its port and its events from one start to the next."""

    def __init__(self):
        self.port = free_port()
        self.url, self.api = f"ws://127.0.0.1:{self.port}/subscribe", f"http://127.0.0.1:{self.port}"
        self.events = []  # (time_us, collection, frame)
        self.refusals = []  # statuses for the next handshakes
        self.faults = []  # "stall", "cut" or "close", each for one connection, in place of its next event
        self.cursors = []
        self._serial = count()

    def __enter__(self):
        self._stopping = threading.Event()
        self._server = serve(self._send_events, "127.0.0.1", self.port, process_request=self._handshake)
        threading.Thread(target=self._server.serve_forever, daemon=True).start()
        return self

    def __exit__(self, *_):
        self._stopping.set()
        self._server.shutdown()

    def publish(self, text, author=1, age=0, **fields):
        id = address(author, f"3k{next(self._serial)}")
        self.commit(id, "create", {"text": text, "langs": ["en"]} | fields, age)
        return id

    def commit(self, id, operation, record=None, age=0):
        author, collection, rkey = id.removeprefix("at://").split("/")
        time_us = max(int((time.time() - age) * 1e6), self.events[-1][0] + 1 if self.events else 0)
        commit = {"operation": operation, "collection": collection, "rkey": rkey, "record": record}
        commit = {name: value for name, value in commit.items() if value is not None}
        frame = json.dumps({"did": author, "time_us": time_us, "kind": "commit", "commit": commit})
        self.events.append((time_us, collection, frame))

    def send_raw(self, frame):
        self.events.append((int(time.time() * 1e6), POSTS, frame))

    def _handshake(self, connection, request):
        url = urlsplit(request.path)
        if url.path == "/xrpc/com.atproto.identity.resolveHandle":
            known = parse_qs(url.query)["handle"] == ["user07.test"]
            return connection.respond(200 if known else 400, json.dumps({"did": did(7)} if known else {}))
        if url.path != "/subscribe" or self.refusals:
            return connection.respond(self.refusals.pop(0) if self.refusals else 404, "no")

    def _send_events(self, connection):
        asked, stopping = parse_qs(urlsplit(connection.request.path).query), self._stopping
        now_us = int(time.time() * 1e6)
        cursor = int(asked.get("cursor", [now_us])[0])
        self.cursors.append(cursor)
        cursor, position = max(cursor, now_us - LOOK_BACK_US), 0
        with suppress(ConnectionClosed):
            while connection.state is State.OPEN and not stopping.is_set():
                if position == len(self.events):
                    time.sleep(0.005)
                    continue
                time_us, collection, frame = self.events[position]
                position += 1
                if time_us < cursor or collection not in asked.get("wantedCollections", [collection]):
                    continue
                if self.faults:
                    return self._fail(connection, self.faults.pop(0))
                connection.send(frame)

    def _fail(self, connection, fault):
        if fault == "stall":
            connection.recv()  # until the client gives up
        elif fault == "cut":
            connection.socket.shutdown(socket.SHUT_RDWR)
