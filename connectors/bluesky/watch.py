"""Follows Jetstream from a durable cursor, which is the time of the last event dealt with."""

import logging
import time
from contextlib import suppress
from pathlib import Path
from urllib.parse import urlencode, urlsplit

import msgspec
from websockets.exceptions import InvalidStatus, WebSocketException
from websockets.sync.client import ClientConnection, connect

from connectors.bluesky.filter import Filter
from connectors.bluesky.parse import COLLECTION, Event, post_of
from connectors.bluesky.passed import Passed
from connectors.errors import ConnectorError
from connectors.live import endpoint, waits
from connectors.live.delivery import Delivery
from connectors.live.state import StateFile, claim, fingerprint
from connectors.live.waits import NETWORK, RATE_LIMIT, SERVER, Setback, Timer, moment
from connectors.post import MAX_TEXT_CHARS, Post

log = logging.getLogger(__name__)

LOOK_BACK_SECONDS = 36 * 3600
REWIND_SECONDS = 3  # instances behind one name stamp an event with slightly different times
SILENCE_SECONDS = 30  # the network is never quiet for this long
BATCH_SECONDS = 0.5
LARGEST_FRAME = 4 * 2**20
LARGEST_EVENT = MAX_TEXT_CHARS  # in bytes; a post may have 3,000

_decoder = msgspec.json.Decoder(Event)


class Jetstream:
    def __init__(self, url: str, wanted: Filter, folder: Path, queue: str) -> None:
        if not endpoint.is_private_to_reach(url, "ws"):
            raise ConnectorError("--jetstream must be a wss:// address, or ws:// on loopback.")
        self.posts_read = 0  # before the filter
        self._url, self._wanted = url, wanted
        self._file = StateFile(folder / f"bluesky-cursor-{fingerprint(queue, wanted.identity)}.json", int)
        self._passed = Passed(folder / f"bluesky-passed-{fingerprint(queue)}.bits")
        self._cursor_us = 0
        self._reported_loss_us = 0
        self._retry = Timer()

    @property
    def seconds_behind(self) -> float:
        return max(time.time() - self._cursor_us / 1e6, 0) if self._cursor_us else 0

    def watch(self, delivery: Delivery, history: float) -> None:
        """Run until interrupted. A first run goes back `history` seconds."""
        with claim(self._file.path, "Another watcher follows Bluesky with this filter and queue; stop it first."):
            self._move_cursor(self._file.load() or int((time.time() - min(history, LOOK_BACK_SECONDS - 60)) * 1e6))
            while True:
                delivery.tick()
                if not self._retry.due:
                    waits.sleep(0.2)
                    continue
                try:
                    with self._connect() as connection:
                        self._follow(connection, delivery)
                except Setback as setback:
                    self._retry.failed(setback)

    def _connect(self) -> ClientConnection:
        start_us = self._cursor_us - REWIND_SECONDS * 10**6
        asked = urlencode({"wantedCollections": COLLECTION, "maxMessageSizeBytes": LARGEST_FRAME, "cursor": start_us})
        parts = urlsplit(self._url)
        url = parts._replace(path=parts.path.rstrip("/") or "/subscribe", query=asked, fragment="").geturl()
        try:
            connection = connect(
                url,
                proxy=None if endpoint.is_loopback(url) else True,
                open_timeout=SILENCE_SECONDS,
                ping_interval=None,
                close_timeout=0,
                max_size=LARGEST_FRAME,
                max_queue=256,
            )
        except InvalidStatus as refusal:
            status = refusal.response.status_code
            if status in (408, 429) or status >= 500:
                raise Setback(f"Jetstream answered HTTP {status}", RATE_LIMIT if status == 429 else SERVER) from None
            raise ConnectorError(f"{self._url} answered HTTP {status}; give --jetstream a /subscribe URL.") from None
        except (OSError, WebSocketException) as error:
            raise Setback(f"Jetstream is out of reach ({endpoint.network_cause(error)})", NETWORK) from None
        log.info("Connected to %s, reading from %s.", parts.hostname, moment(self._cursor_us / 1e6))
        if self.seconds_behind > LOOK_BACK_SECONDS and self._reported_loss_us != self._cursor_us:
            self._reported_loss_us = self._cursor_us  # Jetstream itself says nothing
            kept_from = moment(time.time() - LOOK_BACK_SECONDS)
            log.warning("Jetstream keeps 36 hours, so posts and deletions from then until %s are lost.", kept_from)
        return connection

    def _follow(self, connection: ClientConnection, delivery: Delivery) -> None:
        heard = time.monotonic()
        while True:
            posts, last_us, ending = self._read_batch(connection, delivery)
            delivery.deliver(posts)
            if last_us:
                if last_us > self._cursor_us:  # a server that only repeats itself is still failing
                    self._retry.succeeded()
                self._move_cursor(last_us)
                heard = time.monotonic()
            if ending:
                raise ending
            if time.monotonic() - heard > SILENCE_SECONDS:
                raise Setback("Jetstream fell silent", NETWORK)
            delivery.tick()

    def _read_batch(self, connection: ClientConnection, delivery: Delivery) -> tuple[list[Post], int, Setback | None]:
        """The wanted posts of the next moment, the time of its last event, and what ended the connection, if any."""
        posts, last_us = [], 0
        end = time.monotonic() + BATCH_SECONDS
        with suppress(TimeoutError):
            while (left := end - time.monotonic()) > 0:
                try:
                    frame = connection.recv(timeout=left, decode=False)
                    event = _decoder.decode(frame)
                    last_us = event.time_us
                    if post := self._wanted_post(event, len(frame)):
                        posts.append(post)
                except (ValueError, msgspec.DecodeError, RecursionError) as error:
                    delivery.unreadable(str(error))
                except WebSocketException:
                    return posts, last_us, Setback("Jetstream closed the connection", NETWORK)
        return posts, last_us, None

    def _wanted_post(self, event: Event, size: int) -> Post | None:
        post = post_of(event)
        if post is None or post.kind == "delete":
            return post  # a deletion has nothing to filter by
        if size > LARGEST_EVENT:
            raise ValueError(f"{post.id} is over {LARGEST_EVENT:,} bytes")
        self.posts_read += event.time_us > self._cursor_us  # not the few seconds that are read again
        if post.text and self._wanted.wants(post, event.languages):
            self._passed.add(post.id)
            return post
        return post if post.kind == "edit" and post.id in self._passed else None

    def _move_cursor(self, time_us: int) -> None:
        self._cursor_us = time_us
        self._file.save(time_us)
