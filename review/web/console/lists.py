"""The pages that list things: the queue, escalations, cases, the audit log and dead letters."""

from typing import Annotated

from fastapi import Query, Request, Response

from review.web.api import reports
from review.web.console.forms import console_router
from review.web.console.rendering import page
from review.web.inputs import AuditSearch, Offset, Paging, Search
from review.web.services import Caller, TheDesk

router = console_router()
router.add_api_route("/export", reports.export)


@router.get("/queue")
def queue(request: Request, desk: TheDesk, user: Caller, query: Annotated[Search, Query()]) -> Response:
    found = desk.page(query.filter_for(user), limit=query.limit, cursor=query.cursor)
    filtered = bool(query.model_dump(exclude={"state", "limit", "cursor"}, exclude_defaults=True))
    # Opening the console leases the top post, which would otherwise seem to have left the queue.
    held = desk.held(user.name) if query.state == "pending" and not (filtered or query.cursor) else []
    return page(request, "queue.html", query=query, filtered=filtered, found=found, items=held + found.items)


@router.get("/cases")
def cases(request: Request, desk: TheDesk, query: Annotated[Paging, Query()]) -> Response:
    return page(request, "cases.html", query=query, cases=desk.cases(limit=query.limit, offset=query.offset))


@router.get("/cases/{id}")
def case(request: Request, desk: TheDesk, id: Offset, query: Annotated[Paging, Query()]) -> Response:
    items = desk.case_posts(id, limit=query.limit, offset=query.offset)
    return page(request, "case.html", query=query, case=desk.case(id), items=items)


@router.get("/audit")
def audit(request: Request, desk: TheDesk, query: Annotated[AuditSearch, Query()]) -> Response:
    found = desk.audit(limit=query.limit, cursor=query.cursor, moderator=query.moderator)
    return page(request, "audit.html", query=query, found=found)


@router.get("/dead-letters")
def dead_letters(request: Request, desk: TheDesk, query: Annotated[Paging, Query()]) -> Response:
    letters = desk.dead_letters(limit=query.limit, offset=query.offset)
    return page(request, "dead_letters.html", query=query, letters=letters)
