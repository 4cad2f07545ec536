"""The review page, and every form that decides or undoes."""

from contextlib import suppress
from typing import Annotated, Any
from urllib.parse import unquote

from fastapi import Form, Request, Response
from pydantic import AfterValidator, Field

from review.desk import Desk
from review.errors import Conflict
from review.records import Action, Item, Outcome
from review.web.accounts import User
from review.web.console.forms import Notice, address, console_router, redirect, refusals_go_to
from review.web.console.rendering import page
from review.web.console.text import counted
from review.web.inputs import Category, Fields, Id, Offset
from review.web.services import Caller, TheDesk

# Short, so that a closed tab soon gives its post back. An open page renews it.
LEASE_SECONDS = 180
CASE_POSTS_SHOWN = 12

_DONE = {"uphold": "Upheld", "dismiss": "Dismissed", "escalate": "Escalated"}

# A browser rewrites line ends in a form's values, so ids are percent-encoded there.
FormId = Annotated[str, AfterValidator(unquote)]

router = console_router()


class Posted(Fields):
    """One form has several buttons, so each of their routes gets all of its fields."""

    back: str = "/"
    id: FormId | None = None
    leased: bool = False
    note: str | None = None
    category: Category | None = None

    def details(self) -> dict[str, Any]:
        return {"note": self.note, "category": self.category}


class OnePost(Posted):
    id: FormId


class Selection(Posted):
    ids: list[FormId] = Field([], max_length=500)


@router.get("/")
def review(request: Request, desk: TheDesk, user: Caller, id: Id | None = None) -> Response:
    item = _next_post(desk, user, id)
    if item is None:
        return page(request, "nothing_to_review.html")
    return page(request, "review.html", item=item, leased=True, lease=LEASE_SECONDS, **_around(desk, item))


def _next_post(desk: Desk, user: User, wanted: str | None) -> Item | None:
    """What the user already holds comes first, so that a reload shows the same post."""
    for item in sorted(desk.held(user.name), key=lambda item: item.id != wanted):
        with suppress(Conflict):  # the lease ran out meanwhile
            return desk.renew(item.id, user.name, lease=LEASE_SECONDS)
    return next(iter(desk.pull(user.name, lease=LEASE_SECONDS, without=user.preferences.without)), None)


@router.get("/post")
def post(request: Request, desk: TheDesk, id: Id) -> Response:
    item = desk.item(id)
    return page(request, "review.html", item=item, leased=False, history=desk.history(id), **_around(desk, item))


def _around(desk: Desk, item: Item) -> dict[str, Any]:
    if item.case is None:
        return {}
    case = desk.case(item.case)
    latest = desk.case_posts(case.id, limit=CASE_POSTS_SHOWN, offset=max(0, case.posts - CASE_POSTS_SHOWN))
    return {"case": case, "case_posts": latest}


@router.post("/renew")
def renew(desk: TheDesk, user: Caller, form: Annotated[OnePost, Form()]) -> Response:
    desk.renew(form.id, user.name, lease=LEASE_SECONDS)
    return Response(status_code=204)


@router.post("/claim")
def claim(desk: TheDesk, user: Caller, form: Annotated[OnePost, Form()]) -> Response:
    with refusals_go_to(form.back):
        desk.claim(form.id, user.name, lease=LEASE_SECONDS)
    return redirect(address("/", form.id))


@router.post("/skip")
def skip(desk: TheDesk, user: Caller, form: Annotated[OnePost, Form()]) -> Response:
    with refusals_go_to("/"):
        desk.skip(form.id, user.name)
    return redirect("/", Notice("Skipped. It goes to someone else.", undo=True, skipped=form.id))


@router.post("/decide/{action}")
def decide(desk: TheDesk, user: Caller, action: Action, form: Annotated[OnePost, Form()]) -> Response:
    with refusals_go_to(form.back, "Not recorded. "):
        desk.decide(form.id, action, user.name, leased=form.leased, **form.details())
    return redirect(form.back, Notice(f"{_DONE[action]}.", undo=True))


@router.post("/cases/{case}/decide/{action}")
def decide_case(desk: TheDesk, user: Caller, case: Offset, action: Action, form: Annotated[Posted, Form()]) -> Response:
    with refusals_go_to(form.back, "Not recorded. "):
        if form.leased and form.id:
            desk.renew(form.id, user.name, lease=LEASE_SECONDS)  # refuses a page that has lost its lease
        outcome = desk.decide_case(case, action, user.name, **form.details())
    return redirect(form.back, _summary(_DONE[action], outcome, undo=True))


@router.post("/decide-many/{action}")
def decide_many(desk: TheDesk, user: Caller, action: Action, form: Annotated[Selection, Form()]) -> Response:
    if not form.ids:
        return redirect(form.back, Notice("Select at least one post first.", refused=True))
    with refusals_go_to(form.back, "Not recorded. "):
        outcome = desk.decide_many(form.ids, action, user.name, **form.details())
    return redirect(form.back, _summary(_DONE[action], outcome, undo=True))


@router.post("/undo")
def undo(desk: TheDesk, user: Caller, form: Annotated[Posted, Form()]) -> Response:
    reviewing = form.back == "/"
    with refusals_go_to(form.back):
        outcome = desk.undo(user.name, form.id, lease=LEASE_SECONDS if reviewing else None, anyones=user.is_admin)
    back = address("/", outcome.done[0]) if reviewing and outcome.done else form.back
    return redirect(back, _summary("Undid the decision on", outcome, undo=False))


def _summary(verb: str, outcome: Outcome, undo: bool) -> Notice:
    sentences = [f"{verb} {counted(len(outcome.done), 'post')}."]
    if outcome.refused:
        sentences += [f"Left out {counted(len(outcome.refused), 'post')}:", next(iter(outcome.refused.values()))]
    return Notice(
        " ".join(sentences), refused=not outcome.done or bool(outcome.refused), undo=undo and bool(outcome.done)
    )
