"""Trying a text, and one's own preferences."""

from typing import Annotated

from fastapi import Form, Request, Response
from pydantic import Field

from connectors.post import MAX_TEXT_CHARS
from review.web.console.forms import Notice, console_router, redirect
from review.web.console.rendering import page
from review.web.inputs import Choices, Fields
from review.web.services import AllServices, Caller

router = console_router()


class Trial(Fields):
    text: str = Field("", max_length=MAX_TEXT_CHARS)


class ChoicesForm(Choices, Fields):
    # A browser leaves an unticked box out.
    blur: bool = False
    shortcuts: bool = False


@router.get("/try")
def try_page(request: Request) -> Response:
    return page(request, "try.html", text="", limit=MAX_TEXT_CHARS)


@router.post("/try")
def try_text(request: Request, services: AllServices, form: Annotated[Trial, Form()]) -> Response:
    text = form.text.replace("\r\n", "\n")
    verdict = services.score([text]).verdict(0, "1")
    return page(request, "try.html", text=text, limit=MAX_TEXT_CHARS, verdict=verdict, threshold=services.threshold())


@router.get("/preferences")
def preferences(request: Request) -> Response:
    return page(request, "preferences.html")


@router.post("/preferences")
def save_preferences(services: AllServices, user: Caller, form: Annotated[ChoicesForm, Form()]) -> Response:
    services.accounts.set_preferences(user.name, form.preferences())
    for item in services.desk.held(user.name):
        if item.category in form.without:
            services.desk.release(item.id, user.name)
    return redirect("/preferences", Notice("Saved."))
