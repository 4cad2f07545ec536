"""Counts, the audit log, dead letters and the export."""

from itertools import chain
from typing import Annotated, Literal

from fastapi import Query, Response
from fastapi.responses import StreamingResponse

from review.figures import Dashboard, Span, Stats
from review.records import AuditPage, Letter
from review.web.api.routing import Router
from review.web.inputs import AuditSearch, Paging
from review.web.services import TheDesk

_MEDIA_TYPES = {"csv": "text/csv", "jsonl": "application/jsonl"}

router = Router("Reports")
health = Router("Health", "")


@health.get("/healthz", openapi_extra={"security": []})
def healthz(desk: TheDesk) -> dict[str, str]:
    """200 while Redis answers, else 503. It needs no token."""
    desk.settings()
    return {"status": "ok"}


@router.get("/stats")
def stats(desk: TheDesk) -> Stats:
    """The counts that `upstander queue stats` prints."""
    return desk.stats()


@router.get("/dashboard")
def dashboard(desk: TheDesk, span: Span = "day") -> Dashboard:
    """The figures behind the dashboard's charts."""
    return desk.dashboard(span)


@router.get("/audit")
def audit(desk: TheDesk, query: Annotated[AuditSearch, Query()]) -> AuditPage:
    """The audit log, newest first."""
    return desk.audit(limit=query.limit, cursor=query.cursor, moderator=query.moderator)


@router.get("/dead-letters")
def dead_letters(desk: TheDesk, query: Annotated[Paging, Query()]) -> list[Letter]:
    """The records that could not be read, newest first."""
    return desk.dead_letters(limit=query.limit, offset=query.offset)


@router.get(
    "/export",
    response_class=Response,
    responses={200: {"content": {media_type: {} for media_type in _MEDIA_TYPES.values()}}},
)
def export(desk: TheDesk, format: Literal["csv", "jsonl"] = "csv") -> Response:
    """Upheld and dismissed posts as labelled data. A spreadsheet reads every CSV cell as text, never as a formula."""
    pieces = desk.export(format)
    first = next(pieces, b"")  # a refusal comes now, while it can still set the status
    headers = {"Content-Disposition": f'attachment; filename="{desk.queue}-decisions.{format}"'}
    return StreamingResponse(chain([first], pieces), headers=headers, media_type=_MEDIA_TYPES[format])
