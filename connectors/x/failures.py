"""What each of X's errors means: wait and try again, or stop with the mend."""

import time
from typing import Any

import msgspec
import requests

from connectors.errors import ConnectorError
from connectors.live.waits import RATE_LIMIT, SERVER, Backoff, Setback

TOKEN_VARIABLE = "UPSTANDER_X_TOKEN"

_GONE = ("/resource-not-found", "/not-authorized-for-resource")  # deleted; suspended or made private


class Problem(msgspec.Struct):
    """An error body, or one entry of a response's `errors`."""

    title: str = ""
    type: str = ""
    detail: str = ""
    message: str = ""
    details: list[str] = []
    connection_issue: str = ""
    resource_type: str = ""
    resource_id: str = ""
    value: Any = None
    field: str = ""
    errors: list[Problem] = []

    def __str__(self) -> str:
        said = "; ".join(map(str, self.errors)) or "; ".join(self.details) or self.message or self.detail or self.title
        return said.rstrip(".")


class BadRequest(ConnectorError):
    """Fatal, unless the caller can mend the parameter that `reason` names."""

    def __init__(self, reason: str) -> None:
        super().__init__(f"X refused the request ({reason}); correct the query, or this machine's clock if it is off.")
        self.reason = reason


def problem_in(body: object) -> Problem:
    try:
        return msgspec.convert(body, Problem)
    except msgspec.ValidationError:
        return Problem()


def problems_in(response: dict[str, Any]) -> list[Problem]:
    """The errors that came with status 200."""
    return [problem_in(error) for error in response.get("errors") or ()]


def gone_posts(response: dict[str, Any]) -> list[str]:
    """The ids of posts that X may no longer show. Any other error says nothing about a post."""
    return [
        problem.resource_id or str(problem.value)
        for problem in problems_in(response)
        if problem.type.endswith(_GONE) and problem.resource_type in ("tweet", "post") and not problem.field
    ]


def failure_of(response: requests.Response, token: str) -> Exception:
    try:
        problem = problem_in(msgspec.json.decode(response.text.replace(token, "[token]")))
    except msgspec.DecodeError:
        problem = Problem()  # such as a gateway's HTML page
    status, said = response.status_code, str(problem)[:400] or f"HTTP {response.status_code}"

    if problem.title == "UsageCapExceeded":
        return ConnectorError(
            "The X project has reached its usage cap; raise it in X's developer console, or wait for the next period."
        )
    if problem.connection_issue == "TooManyConnections":
        return Setback("X allows one stream, and this app's is open elsewhere or still closing", RATE_LIMIT)
    if status in (420, 429):
        return Setback("X's rate limit is reached", _until_reset(response.headers.get("x-rate-limit-reset", "")))
    if status in (408, 409) or status >= 500:
        return Setback(f"X cannot serve the request for now ({said})", SERVER)
    if status == 400:
        return BadRequest(said)
    mends = {
        401: f"X did not accept the token; set {TOKEN_VARIABLE} to the app's current bearer token.",
        402: "The X account has no credit left; buy credits in X's developer console, then run this again.",
        403: f"X does not allow this app to read posts this way ({problem.title or said}); "
        "attach it to a project with access in X's developer console.",
    }
    return ConnectorError(mends.get(status, f"The server answered HTTP {status}, unlike X's API; check --x-api."))


def _until_reset(header: str) -> Backoff:
    seconds = int(header) + 1 - time.time() if header.isdecimal() else 0
    if seconds <= 0:
        return RATE_LIMIT
    seconds = min(max(seconds, 1), RATE_LIMIT.longest)  # a window is 15 minutes, whatever this machine's clock says
    return Backoff(seconds, seconds)
