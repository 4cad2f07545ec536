"""Stands before every route. A path needs a login unless it is listed here as open."""

import ipaddress
import logging
from collections.abc import Collection
from contextlib import suppress
from urllib.parse import urlsplit

from fastapi import HTTPException, Request
from starlette.concurrency import run_in_threadpool
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from review.web.accounts import FAILURE_SECONDS, Accounts, User
from review.web.console.forms import SESSION_COOKIE
from review.web.refusals import EXPECTED, is_api, refusal

log = logging.getLogger(__name__)

MAX_API_BYTES = 8_000_000
MAX_FORM_BYTES = 1_000_000
MAX_OPEN_BYTES = 4_000

_OPEN_PATHS = ("/healthz", "/login", "/docs", "/openapi.json")
_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
    "form-action 'self'; base-uri 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'"
)
_HEADERS = [
    (b"content-security-policy", _POLICY.encode()),
    (b"x-content-type-options", b"nosniff"),
    (b"x-frame-options", b"DENY"),
    (b"referrer-policy", b"same-origin"),
    (b"cross-origin-opener-policy", b"same-origin"),
    (b"cross-origin-resource-policy", b"same-origin"),
]


def wrong_secret(request: Request, accounts: Accounts, message: str) -> HTTPException:
    """Count a failed login, and return its refusal."""
    if accounts.failed_too_often(request.client.host if request.client else ""):
        message = f"Too many failed logins from this address; check the token, or wait {FAILURE_SECONDS // 60} minutes."
        return HTTPException(429, message, {"Retry-After": str(FAILURE_SECONDS)})
    return HTTPException(401, message, {"WWW-Authenticate": "Bearer"})


class Guard:
    def __init__(self, app: ASGIApp, accounts: Accounts, url: str, hosts: Collection[str]) -> None:
        self._app = app
        self._accounts = accounts
        self._url = url
        self._hosts = {"localhost", urlsplit(url).hostname, *hosts}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        request = Request(scope)
        request.state.user = None
        is_static = scope["path"].startswith("/static/")
        answering = False

        async def send_with_headers(message: Message) -> None:
            nonlocal answering
            if message["type"] == "http.response.start":
                answering = True
                # A page holds posts, and must not outlive the session in a cache. An asset's address holds its version.
                caching = b"max-age=86400" if is_static and message["status"] < 400 else b"no-store"
                message["headers"] = [*message["headers"], *_HEADERS, (b"cache-control", caching)]
            await send(message)

        try:
            self._check_host(request)
            if is_api(request) and scope["path"] not in _OPEN_PATHS:
                request.state.user = await run_in_threadpool(self._token_holder, request)
                limit = MAX_API_BYTES
            elif is_static or scope["path"] in _OPEN_PATHS:
                self._check_origin(request)
                limit = MAX_OPEN_BYTES
            else:
                self._check_origin(request)
                request.state.user = await run_in_threadpool(self._session_holder, request)
                limit = MAX_FORM_BYTES
            await self._app(scope, _limited(request, receive, limit), send_with_headers)
        except EXPECTED as error:
            if answering:  # too late for a status: an unfinished body tells the client
                log.warning("A download was cut short: %s", error)
            else:
                await refusal(request, error)(scope, receive, send_with_headers)

    def _check_host(self, request: Request) -> None:
        """Another site can point its own name at this machine (DNS rebinding), but not a bare address."""
        with suppress(ValueError):
            name = urlsplit("//" + request.headers.get("host", "")).hostname or ""
            if name in self._hosts or ipaddress.ip_address(name):
                return
        raise HTTPException(421, "This server does not go by that name; start it with --url or --allowed-hosts.")

    def _check_origin(self, request: Request) -> None:
        """Covers the login form too, which has no session to tie a CSRF token to."""
        origin, host = request.headers.get("origin"), request.headers["host"]
        if request.method != "GET" and origin not in (None, self._url, f"http://{host}", f"https://{host}"):
            raise HTTPException(403, "That form came from another site; open the console and try again.")

    def _token_holder(self, request: Request) -> User:
        scheme, _, token = request.headers.get("authorization", "").partition(" ")
        if scheme.lower() != "bearer":
            message = "Send `Authorization: Bearer TOKEN`; `upstander users add NAME` prints a token."
            raise HTTPException(401, message, {"WWW-Authenticate": "Bearer"})
        if user := self._accounts.user_of("token", token.strip()):
            return user
        message = "That token is unknown or revoked; `upstander users token NAME` prints a new one."
        raise wrong_secret(request, self._accounts, message)

    def _session_holder(self, request: Request) -> User:
        if user := self._accounts.user_of("session", request.cookies.get(SESSION_COOKIE, "")):
            return user
        raise HTTPException(303, "Log in first.", {"Location": "/login"})


def _limited(request: Request, receive: Receive, limit: int) -> Receive:
    """Refuse a body by its stated length, and count it as well, since a chunked one states none."""
    too_large = HTTPException(413, f"The request is larger than {limit:,} bytes; send less at a time.")
    if int(request.headers.get("content-length", 0)) > limit:
        raise too_large
    received = 0

    async def counting() -> Message:
        nonlocal received
        message = await receive()
        received += len(message.get("body", b""))
        if received > limit:
            raise too_large
        return message

    return counting
