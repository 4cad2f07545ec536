"""Settings, erasure and users."""

from typing import Annotated

from fastapi import Form, Query, Request, Response
from pydantic import Field

from review.web.api import admin as api
from review.web.console.forms import Notice, console_router, redirect, refusals_go_to
from review.web.console.rendering import page
from review.web.console.text import counted
from review.web.inputs import Author, Fields, Named, NewUser, Retention, Threshold
from review.web.services import AllServices, Caller, TheDesk, admins_only

router = console_router(admins_only)


class ThresholdForm(Fields):
    threshold: Threshold | None = None


class SampleForm(Fields):
    percent: float = Field(ge=0, le=10)


class WebhookForm(Fields):
    url: str | None = None


class RetentionForm(Retention, Fields): ...


class AuthorForm(Author, Fields):
    sure: bool


class NewUserForm(NewUser, Fields): ...


class NameForm(Named, Fields): ...


@router.get("/settings")
def settings(request: Request, services: AllServices, query: Annotated[ThresholdForm, Query()]) -> Response:
    return page(
        request,
        "settings.html",
        settings=services.desk.settings(),
        threshold=services.threshold(),
        detector=services.detector,
        preview=query.threshold and services.desk.preview_threshold(query.threshold),
    )


@router.post("/settings/threshold")
def set_threshold(desk: TheDesk, user: Caller, form: Annotated[ThresholdForm, Form()]) -> Response:
    with refusals_go_to("/settings"):
        desk.set_threshold(form.threshold, user.name)
    chosen = form.threshold or "the model's own"
    return redirect("/settings", Notice(f"The threshold is now {chosen}. It applies from the next post on."))


@router.post("/settings/sample-rate")
def set_sample_rate(desk: TheDesk, user: Caller, form: Annotated[SampleForm, Form()]) -> Response:
    desk.set_sample_rate(form.percent / 100, user.name)
    return redirect("/settings", Notice(f"{form.percent:g}% of unflagged posts now go to review."))


@router.post("/settings/retention")
def set_retention(desk: TheDesk, user: Caller, form: Annotated[RetentionForm, Form()]) -> Response:
    with refusals_go_to("/settings"):
        desk.set_retention(form.days, user.name)
    return redirect("/settings", Notice(f"Text is now kept for {form.days:g} days."))


@router.post("/settings/webhook")
def set_webhook(request: Request, desk: TheDesk, user: Caller, form: Annotated[WebhookForm, Form()]) -> Response:
    with refusals_go_to("/settings"):
        secret = desk.set_webhook(form.url, user.name)
    if secret is None:
        return redirect("/settings", Notice("Webhooks are off."))
    return page(
        request, "secrets.html", heading="Webhook saved", section="settings", secrets={"Signing secret": secret}
    )


@router.post("/settings/retry-webhooks")
def retry_webhooks(desk: TheDesk) -> Response:
    return redirect("/settings", Notice(f"Put {counted(desk.retry_webhooks(), 'webhook')} back in the outbox."))


@router.post("/settings/erase")
def erase_author(desk: TheDesk, user: Caller, form: Annotated[AuthorForm, Form()]) -> Response:
    with refusals_go_to("/settings"):
        erased = desk.erase_author(form.author, user.name)
    posts, quotes = counted(erased.posts, "post"), counted(erased.quotes, "quote")
    return redirect("/settings", Notice(f"Erased {posts}, {quotes} and {counted(erased.dead_letters, 'dead letter')}."))


@router.get("/users")
def users(request: Request, services: AllServices) -> Response:
    return page(request, "users.html", users=services.accounts.users())


@router.post("/users/add")
def add_user(request: Request, services: AllServices, form: Annotated[NewUserForm, Form()]) -> Response:
    with refusals_go_to("/users"):
        return _show_once(request, api.add_user(services, form))


@router.post("/users/link")
def new_link(request: Request, services: AllServices, form: Annotated[NameForm, Form()]) -> Response:
    return _show_once(request, api.new_link(services, form.name))


@router.post("/users/token")
def new_token(request: Request, services: AllServices, form: Annotated[NameForm, Form()]) -> Response:
    return _show_once(request, api.new_token(services, form.name))


@router.post("/users/revoke")
def revoke_user(services: AllServices, user: Caller, form: Annotated[NameForm, Form()]) -> Response:
    api.revoke_user(services, user, form.name)
    return redirect("/users", Notice(f"Revoked {form.name}."))


def _show_once(request: Request, issued: api.Credentials) -> Response:
    secrets = {"Login link (works once, within a day)": issued.link, "API token": issued.token}
    return page(request, "secrets.html", heading=f"Access for {issued.name}", section="users", secrets=secrets)
