"""What every form shares: a CSRF token on the way in, and a redirect with a notice on the way out."""

import base64
import hmac
import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any
from urllib.parse import quote

import msgspec
from fastapi import APIRouter, Depends, HTTPException, Request, Response
from fastapi.responses import RedirectResponse

from review.errors import ReviewError

SESSION_COOKIE = "upstander_session"
NOTICE_COOKIE = "upstander_notice"


class Notice(msgspec.Struct, omit_defaults=True):
    """What the next page says about the form just posted."""

    text: str
    refused: bool = False
    undo: bool = False
    skipped: str | None = None  # the post that undoing takes back, if this was a skip


def csrf_token(request: Request) -> str:
    return hmac.new(request.cookies[SESSION_COOKIE].encode(), b"csrf", "sha256").hexdigest()


async def check_csrf(request: Request) -> None:
    if request.method == "POST":
        given = str((await request.form()).get("csrf"))
        if not hmac.compare_digest(given.encode(errors="replace"), csrf_token(request).encode()):
            raise HTTPException(403, "That form is from another site or an older login; reload the page and try again.")


def console_router(*dependencies: Any) -> APIRouter:
    return APIRouter(dependencies=[Depends(check) for check in (check_csrf, *dependencies)])


def address(path: str, id: str) -> str:
    """A post's id can hold any character, slashes too, so it travels in the query."""
    return f"{path}?id={quote(id, safe='')}"


def redirect(path: str, notice: Notice | None = None) -> Response:
    """`path` can come from a form, so anything but a path on this site leads to the front page."""
    response = RedirectResponse(path if re.fullmatch(r"/(?![/\\])[!-~]*", path) else "/", 303)
    if notice:
        notice.text = notice.text[:400]  # a cookie holds 4 KB
        value = base64.urlsafe_b64encode(msgspec.json.encode(notice)).decode()
        response.set_cookie(NOTICE_COOKIE, value, max_age=60, httponly=True, samesite="strict")
    return response


@contextmanager
def refusals_go_to(path: str, lead: str = "") -> Iterator[None]:
    """Show the desk's refusal as a notice on that page, so that work goes on from there."""
    try:
        yield
    except ReviewError as error:
        headers = redirect(path, Notice(lead + str(error), refused=True)).headers
        raise HTTPException(303, str(error), {name: headers[name] for name in ("location", "set-cookie")}) from None


def pending_notice(request: Request) -> Notice | None:
    try:
        return msgspec.json.decode(base64.urlsafe_b64decode(request.cookies[NOTICE_COOKIE]), type=Notice)
    except KeyError, ValueError, msgspec.DecodeError:
        return None
