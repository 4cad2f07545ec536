"""Assembles the console and the API into one application."""

from collections.abc import Collection
from typing import NoReturn

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException

from review.web.api import admin, posts, queue, reference, reports
from review.web.console import dashboard, lists, login, personal, reviewing, settings
from review.web.console.rendering import STATIC
from review.web.guard import Guard
from review.web.services import Services


def create_app(services: Services, url: str, hosts: Collection[str] = ()) -> FastAPI:
    """`url` is where browsers reach it, and `hosts` are any other names that it goes by."""
    # FastAPI's own docs pages load scripts from another host.
    app = FastAPI(openapi_url=None, redirect_slashes=False)
    app.state.services = services
    app.state.url = url
    for router in (posts.router, queue.router, queue.cases, reports.router, admin.me, admin.router, reports.health):
        app.include_router(router)
    for pages in (reference, login, reviewing, lists, dashboard, personal, settings):
        app.include_router(pages.router, include_in_schema=False)
    app.mount("/static", StaticFiles(directory=STATIC))
    for error in (HTTPException, RequestValidationError):
        app.add_exception_handler(error, _leave_to_guard)
    app.add_middleware(Guard, accounts=services.accounts, url=url, hosts=hosts)
    return app


async def _leave_to_guard(request: Request, error: Exception) -> NoReturn:
    raise error
