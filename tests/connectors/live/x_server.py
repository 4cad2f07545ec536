"""A stand-in for X's API v2, written from its documentation: search, look-up, rules, the stream, and the bill."""

import json
import queue
import re
import socket
import threading
import time
from contextlib import suppress
from datetime import UTC, datetime
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import count
from urllib.parse import parse_qsl, urlsplit

from tests.connectors.live import x_faults as faults

TOKEN = "AAAAstand-in%2Ftoken"
SEARCH, LOOKUP = "/2/tweets/search/recent", "/2/tweets"
STREAM, RULES = "/2/tweets/search/stream", "/2/tweets/search/stream/rules"
WEEK = 7 * 86_400


def snowflake(seconds):
    return (int(seconds * 1000) - 1288834974657) << 22


def matches(query, post):
    """Enough of the query language for these tests: any term, in any of the languages."""
    terms = [quoted or bare for quoted, bare in re.findall(r'"([^"]*)"|([^\s()"]+)', query) if bare != "OR"]
    languages = [term.removeprefix("lang:") for term in terms if term.startswith("lang:")]
    return any(term in post["text"] for term in terms) and (not languages or post["lang"] in languages)


class XServer(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.posts = {}
        self.rules = []
        self.faults = {SEARCH: [], LOOKUP: [], STREAM: [], RULES: []}  # each answers one request; None lets one pass
        self.requests = []
        self.billed = set()
        self.stream = None  # the open connection's lines
        self.lock = threading.RLock()
        self.closing = threading.Event()
        self._serial = count(1)

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()
        return self

    def __exit__(self, *_):
        self.closing.set()
        self.shutdown()
        self.server_close()

    @property
    def bill(self):
        """In posts, a user costing two."""
        return sum(2 if kind == "user" else 1 for _, kind, _ in list(self.billed))

    def asked(self, path):
        return [params for asked, params in self.requests if asked == path]

    def publish(self, text, author=None, age=0, **fields):
        with self.lock:
            serial, when = next(self._serial), time.time() - age
            id = str(snowflake(when) + serial)
            post = self.posts[id] = {
                "id": id,
                "text": text,
                "author_id": str(author or serial),
                "lang": "en",
                "created_at": datetime.fromtimestamp(when, UTC).isoformat(timespec="milliseconds")[:-6] + "Z",
                "edit_history_tweet_ids": [id],
            } | fields
            matching = [rule for rule in self.rules if matches(rule["value"], post)]
            if self.stream and matching:
                self.stream.put((post, matching))
        return id

    def edit(self, id, text):
        history = self.posts[id]["edit_history_tweet_ids"]
        history.append(self.publish(text, self.posts[id]["author_id"], edit_history_tweet_ids=history))
        return history[-1]

    def add_rule(self, value, tag=None):
        self.rules.append({"id": str(2**60 + next(self._serial)), "value": value} | ({"tag": tag} if tag else {}))
        return self.rules[-1]

    def render(self, posts, params):
        """Only the fields and expansions that were asked for, all of them billed."""
        fields = {"id", "text", "edit_history_tweet_ids", *params.get("tweet.fields", "").split(",")}
        expansions, users, included, errors = params.get("expansions", "").split(","), {}, {}, []
        for post in posts:
            if "author_id" in expansions:
                users[post["author_id"]] = {"id": post["author_id"], "username": f"User_{post['author_id']}"}
            for reference in post.get("referenced_tweets", ()) if "referenced_tweets.id" in expansions else ():
                if reference["id"] in self.posts:
                    included[reference["id"]] = self.posts[reference["id"]]
                else:
                    errors.append(faults.not_found(reference["id"]))
        day = time.time() // 86_400
        self.billed |= {(day, "post", post["id"]) for post in [*posts, *included.values()]}
        self.billed |= {(day, "user", id) for id in users}

        def shown(posts):
            return [{name: value for name, value in post.items() if name in fields} for post in posts]

        includes = {"users": list(users.values()), "tweets": shown(included.values())}
        parts = {"data": shown(posts), "includes": users and includes, "errors": errors}
        return {name: part for name, part in parts.items() if part}

    def search(self, params, _):
        oldest = snowflake(time.time() - WEEK)
        since, until = int(params.get("since_id", oldest)), int(params.get("until_id", 2**63))
        size, page_of = int(params.get("max_results", 10)), f"{since}x{until}x"
        if since < oldest:
            return faults.invalid(f"'since_id' must be a tweet id created after {oldest}.")
        if not 10 <= size <= 100 or len(params["query"]) > 512 or since >= until:
            return faults.invalid("A parameter is out of range.")
        if token := params.get("next_token"):
            if not token.startswith(page_of):
                return faults.invalid("The 'next_token' query parameter value is not valid.")
            until = int(token.removeprefix(page_of))
        found = [post for id, post in sorted(self.posts.items(), reverse=True) if since < int(id) < until]
        found = [post for post in found if matches(params["query"], post)]
        page, meta = found[:size], {"result_count": len(found[:size])}
        if page:
            meta |= {"newest_id": page[0]["id"], "oldest_id": page[-1]["id"]}
        if len(found) > size:
            meta["next_token"] = page_of + page[-1]["id"]
        return faults.Reply(200, self.render(page, params) | {"meta": meta})

    def look_up(self, params, _):
        ids = params["ids"].split(",")
        if len(ids) > 100:
            return faults.invalid("The number of values in the `ids` query parameter list is not between 1 and 100")
        body = self.render([self.posts[id] for id in ids if id in self.posts], params)
        missing = [faults.not_found(id) for id in ids if id not in self.posts]
        return faults.Reply(200, body | ({"errors": missing} if missing else {}))

    def manage_rules(self, _, body):
        if "delete" in body:
            self.rules = [rule for rule in self.rules if rule["id"] not in body["delete"]["ids"]]
            return faults.Reply(200, {"meta": {}})
        if "add" not in body:
            return faults.Reply(200, {"meta": {}} | ({"data": self.rules} if self.rules else {}))
        if {rule["value"] for rule in body["add"]} & {rule["value"] for rule in self.rules}:
            return faults.Reply(200, {"errors": [{"title": "DuplicateRule"}]})
        return faults.Reply(201, {"data": [self.add_rule(**rule) for rule in body["add"]]})


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def log_message(self, *_):
        pass

    def handle(self):
        with suppress(ConnectionError):  # tests kill the client
            super().handle()

    def do_GET(self):
        server, url = self.server, urlsplit(self.path)
        params = dict(parse_qsl(url.query))
        body = json.loads(self.rfile.read(int(self.headers.get("Content-Length", 0))) or "{}")
        with server.lock:
            server.requests.append((url.path, params))
            reply = server.faults[url.path].pop(0) if server.faults[url.path] else None
            if self.headers["Authorization"] != f"Bearer {TOKEN}":
                reply = faults.UNAUTHORIZED
            elif reply is None and url.path == STREAM:
                reply = faults.TOO_MANY_CONNECTIONS if server.stream else None if server.rules else faults.NO_RULES
                server.stream = server.stream if reply else queue.Queue()
            elif reply is None:
                endpoint = {SEARCH: server.search, LOOKUP: server.look_up, RULES: server.manage_rules}[url.path]
                reply = endpoint(params, body)
        if reply is None:
            self.hold_stream(params)
        elif reply in (faults.STALL, faults.CUT):
            self.drop(reply)
        else:
            self.answer(reply)

    do_POST = do_GET

    def answer(self, reply):
        content = (reply.body if isinstance(reply.body, str) else json.dumps(reply.body)).encode()
        self.send_response(reply.status)
        for name, value in [("Content-Length", len(content)), *reply.headers]:
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(content)

    def drop(self, fault):
        if fault == faults.STALL:
            self.connection.recv(1)  # until the client gives up
        self.close_connection = True
        with suppress(OSError):
            self.connection.shutdown(socket.SHUT_RDWR)

    def hold_stream(self, params):
        """Sends what is put on `server.stream`. Anything but a post ends the connection."""
        self.close_connection = True
        try:
            self.send_response(200)
            self.send_header("Transfer-Encoding", "chunked")
            self.end_headers()
            while not self.server.closing.is_set():
                try:
                    item = self.server.stream.get(timeout=0.02)
                except queue.Empty:
                    self.chunk("\r\n")
                    continue
                if item in (faults.STALL, faults.CUT):
                    return self.drop(item)
                if isinstance(item, str):
                    self.chunk(item)
                    return self.chunk("")
                with self.server.lock:
                    event = self.server.render([item[0]], params)
                self.chunk(json.dumps(event | {"data": event["data"][0], "matching_rules": item[1]}) + "\r\n")
        finally:
            with self.server.lock:
                self.server.stream = None

    def chunk(self, text):
        self.wfile.write(b"%x\r\n%s\r\n" % (len(text.encode()), text.encode()))
