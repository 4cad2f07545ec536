"""Listing, leasing and deciding posts and cases. The token's owner is the moderator."""

from typing import Annotated

from fastapi import Path, Query
from pydantic import Field

from review.records import LEASE_SECONDS, AuditEntry, Case, Item, Outcome, Page
from review.web.api.routing import Router
from review.web.inputs import Id, Input, Limit, Paging, Ruling, Search
from review.web.services import Caller, TheDesk

Seconds = Annotated[float, Field(gt=0, le=86_400, description="How long the lease lasts, in seconds.")]
CaseId = Annotated[int, Path(ge=0, le=10**15)]

router = Router("Queue", "/api/queue")
cases = Router("Cases", "/api/cases")


class Pull(Input):
    count: Limit = 1
    lease: Seconds = LEASE_SECONDS


class OnePost(Input):
    id: Id


class Lease(OnePost):
    lease: Seconds = LEASE_SECONDS


class PostRuling(Ruling, OnePost):
    leased: bool = Field(False, description="Refuse unless you still hold the post's lease.")


class BulkRuling(Ruling):
    ids: list[Id] = Field(min_length=1, max_length=1000, fail_fast=True)


class Undo(Input):
    id: Id | None = None


@router.get("")
def list_posts(desk: TheDesk, user: Caller, query: Annotated[Search, Query()]) -> Page:
    """List, filter and search, leaving out the categories that you opted out of.

    A call looks at a bounded number of posts, so a page can be short or empty and still have a `next`.
    """
    return desk.page(query.filter_for(user), limit=query.limit, cursor=query.cursor)


@router.get("/item")
def get_post(desk: TheDesk, id: Id) -> Item:
    """One post, in any state."""
    return desk.item(id)


@router.get("/history")
def post_history(desk: TheDesk, id: Id) -> list[AuditEntry]:
    """One post's audit entries, oldest first."""
    return desk.history(id)


@router.get("/held")
def held(desk: TheDesk, user: Caller) -> list[Item]:
    """The posts that are leased to you."""
    return desk.held(user.name)


@router.post("/pull")
def pull(desk: TheDesk, user: Caller, body: Pull = Pull()) -> list[Item]:  # noqa: B008
    """Lease the top posts, passing over your opt-outs and what you skipped."""
    return desk.pull(user.name, body.count, lease=body.lease, without=user.preferences.without)


@router.post("/claim")
def claim(desk: TheDesk, user: Caller, body: Lease) -> Item:
    """Lease one pending post by its id."""
    return desk.claim(body.id, user.name, lease=body.lease)


@router.post("/renew")
def renew(desk: TheDesk, user: Caller, body: Lease) -> Item:
    """Extend your lease. A lost one is refused with 409."""
    return desk.renew(body.id, user.name, lease=body.lease)


@router.post("/release")
def release(desk: TheDesk, user: Caller, body: OnePost) -> None:
    """Give a post back, for anyone to pull."""
    desk.release(body.id, user.name)


@router.post("/skip")
def skip(desk: TheDesk, user: Caller, body: OnePost) -> None:
    """Give a post back, for someone else."""
    desk.skip(body.id, user.name)


@router.post("/decide")
def decide(desk: TheDesk, user: Caller, body: PostRuling) -> Item:
    """Decide a post that is pending, escalated or leased to you. Any other is refused with 409."""
    return desk.decide(body.id, body.action, user.name, note=body.note, category=body.category, leased=body.leased)


@router.post("/decide-many")
def decide_many(desk: TheDesk, user: Caller, body: BulkRuling) -> Outcome:
    """Decide each post that can be, and say why the others cannot."""
    return desk.decide_many(body.ids, body.action, user.name, note=body.note, category=body.category)


@router.post("/undo")
def undo(desk: TheDesk, user: Caller, body: Undo = Undo()) -> Outcome:  # noqa: B008
    """Take back the decision on `id`, or else your latest one, be it on a post, a selection or a case.

    Only an admin can undo another's decision.
    """
    return desk.undo(user.name, body.id, anyones=user.is_admin)


@cases.get("")
def list_cases(desk: TheDesk, query: Annotated[Paging, Query()]) -> list[Case]:
    """The cases that have open posts, highest first."""
    return desk.cases(limit=query.limit, offset=query.offset)


@cases.get("/{id}")
def get_case(desk: TheDesk, id: CaseId) -> Case:
    """One case, open or not."""
    return desk.case(id)


@cases.get("/{id}/posts")
def case_posts(desk: TheDesk, id: CaseId, query: Annotated[Paging, Query()]) -> list[Item]:
    """A case's posts, in the order in which they were written."""
    return desk.case_posts(id, limit=query.limit, offset=query.offset)


@cases.post("/{id}/decide")
def decide_case(desk: TheDesk, user: Caller, id: CaseId, body: Ruling) -> Outcome:
    """Decide a case's open posts, but for those that others hold."""
    return desk.decide_case(id, body.action, user.name, note=body.note, category=body.category)
