"""Logging in with a one-time link or a token, and out again."""

from contextlib import suppress
from typing import Annotated

from fastapi import APIRouter, Depends, Form, Request, Response

from review.errors import Conflict
from review.web.accounts import SESSION_SECONDS
from review.web.console.forms import SESSION_COOKIE, check_csrf, redirect
from review.web.console.rendering import plain_page
from review.web.guard import wrong_secret
from review.web.services import AllServices, Caller

router = APIRouter()


@router.get("/login")
def login_page(request: Request) -> Response:
    return plain_page(request, "login.html")


@router.post("/login")
def log_in(request: Request, services: AllServices, secret: Annotated[str, Form()] = "") -> Response:
    session = services.accounts.log_in(secret.strip().rpartition("#")[2])  # a whole link can be pasted
    if session is None:
        message = "That link has been used or has expired, or that token is not valid; ask for a new one."
        error = wrong_secret(request, services.accounts, message)
        return plain_page(request, "login.html", error.status_code, error.headers, problem=error.detail)
    response = redirect("/")
    secure = request.headers.get("origin", request.app.state.url).startswith("https:")
    response.set_cookie(SESSION_COOKIE, session, SESSION_SECONDS, secure=secure, httponly=True, samesite="lax")
    return response


@router.post("/logout", dependencies=[Depends(check_csrf)])
def log_out(request: Request, services: AllServices, user: Caller) -> Response:
    services.accounts.log_out(request.cookies[SESSION_COOKIE])
    for item in services.desk.held(user.name):
        with suppress(Conflict):  # the lease ran out meanwhile
            services.desk.release(item.id, user.name)
    response = redirect("/login")
    response.delete_cookie(SESSION_COOKIE)
    return response
