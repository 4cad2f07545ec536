"""Sends the outbox, signed as Standard Webhooks describes. Each arrives at least once, in no promised order."""

import base64
import hmac
import logging
import time
from collections.abc import Callable
from contextlib import closing
from http.client import HTTPConnection, HTTPException, HTTPSConnection
from urllib.parse import urlsplit, urlunsplit

import msgspec

from review import audit
from review.export import iso_time
from review.layout import HOUR
from review.records import AuditEntry
from review.scripts import Scripts
from review.settings import SECRET_PREFIX, stored_settings
from review.views import Shown

log = logging.getLogger(__name__)

TIMEOUT = 10.0
PAUSES = (5, 30, 120, 600, 1800, HOUR, 3 * HOUR, 8 * HOUR, 12 * HOUR, 24 * HOUR, 24 * HOUR)  # three days in all
TYPES = {
    "uphold": "post.upheld",
    "dismiss": "post.dismissed",
    "escalate": "post.escalated",
    "undo": "decision.undone",
    "case": "case.opened",
}


def deliver(scripts: Scripts, go_on: Callable[[], bool]) -> None:
    """Send what is due. A failure ends the round, as the receiver may be down."""
    while go_on() and (taken := scripts.run("outbox", action="take", seconds=6 * TIMEOUT)):
        id, attempt = taken
        settings, entries = stored_settings(scripts), audit.entries(scripts, [id])
        if not (entries and "webhook_url" in settings):  # turned off or cleared just now
            break
        body = _body(scripts, entries[0])
        message_id = f"{scripts.queue}-{id}".replace(".", "~")  # a full stop parts the signed fields
        headers = _signed(message_id, body, str(settings["webhook_secret"]))
        if failure := _post(str(settings["webhook_url"]), headers, body):
            _put_off(scripts, id, attempt, failure)
            break
        scripts.run("outbox", action="done", id=id)


def _put_off(scripts: Scripts, id: str, attempt: int, failure: str) -> None:
    if attempt <= len(PAUSES):
        scripts.run("outbox", action="put off", id=id, seconds=PAUSES[attempt - 1])
        log.warning("A webhook of queue %s failed (%s); it stays in the outbox.", scripts.queue, failure)
    else:
        scripts.run("outbox", action="give up", id=id)
        log.error("A webhook of queue %s failed for good (%s); see `queue webhook --retry`.", scripts.queue, failure)


def _body(scripts: Scripts, entry: AuditEntry) -> bytes:
    """The post and the case are as they stand now, so text that was removed meanwhile is not sent."""
    shown = scripts.run("show", Shown, ids=[entry.post] if entry.post else [], cases=[entry.case] if entry.case else [])
    data = {
        "queue": scripts.queue,
        "event": entry,
        "post": next(iter(shown.item_records()), None),
        "case": next(iter(shown.case_records()), None),
    }
    return msgspec.json.encode({"type": TYPES[entry.action], "timestamp": iso_time(entry.time), "data": data})


def _signed(id: str, body: bytes, secret: str) -> dict[str, str]:
    timestamp = str(int(time.time()))
    key = base64.b64decode(secret.removeprefix(SECRET_PREFIX))
    signature = base64.b64encode(hmac.digest(key, f"{id}.{timestamp}.".encode() + body, "sha256")).decode()
    return {
        "content-type": "application/json",
        "webhook-id": id,
        "webhook-timestamp": timestamp,
        "webhook-signature": f"v1,{signature}",
    }


def _post(url: str, headers: dict[str, str], body: bytes) -> str | None:
    """What went wrong, if anything. http.client follows no redirect, so a post goes only where the admin said."""
    parts = urlsplit(url)
    connect = HTTPSConnection if parts.scheme == "https" else HTTPConnection
    try:
        with closing(connect(parts.netloc, timeout=TIMEOUT)) as connection:
            connection.request("POST", urlunsplit(("", "", parts.path or "/", parts.query, "")), body, headers)
            status = connection.getresponse().status
    except (OSError, HTTPException, UnicodeError) as error:
        return str(error) or type(error).__name__
    return None if 200 <= status < 300 else f"status {status}"
