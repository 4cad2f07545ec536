"""Fills the templates. Escaping is on in all of them, and nothing marks a post as safe."""

import zlib
from collections.abc import Mapping
from pathlib import Path
from typing import Any
from urllib.parse import urlencode

import jinja2
from fastapi import Request, Response
from fastapi.responses import HTMLResponse

from models.verdict import CATEGORIES, SEVERITIES
from review.refusals import MAX_NOTE_CHARS
from review.views import duration
from review.web.accounts import Preferences
from review.web.console import forms, text

STATIC = Path(__file__).parent.parent / "static"

_templates = jinja2.Environment(
    loader=jinja2.PackageLoader("review.web"),
    autoescape=True,
    auto_reload=False,
    trim_blocks=True,
    lstrip_blocks=True,
)
_templates.filters |= {
    "ago": text.ago,
    "clock": text.clock,
    "counted": text.counted,
    "duration": duration,
    "percent": text.percent,
    "number": "{:,}".format,
    "score": "{:.2f}".format,
}
_templates.tests["web_link"] = text.is_web_link
_templates.globals |= {
    "CATEGORIES": CATEGORIES,
    "MAX_NOTE_CHARS": MAX_NOTE_CHARS,
    "SEVERITIES": SEVERITIES,
    "address": forms.address,
    "pieces": text.pieces,
    "assets": {file.name: f"/static/{file.name}?v={zlib.crc32(file.read_bytes()):x}" for file in STATIC.iterdir()},
}


def plain_page(
    request: Request, template: str, status: int = 200, headers: Mapping[str, str] | None = None, **values: Any
) -> Response:
    """A page that needs neither a login nor Redis."""
    user = request.state.user
    html = _templates.get_template(template).render(preferences=user.preferences if user else Preferences(), **values)
    return HTMLResponse(html, status, headers)


def page(request: Request, template: str, **values: Any) -> Response:
    """A page inside the console's frame."""
    desk = request.app.state.services.desk
    path, query = request.scope["path"], dict(request.query_params)

    def here(**changes: object) -> str:
        """This page's address, with some of its query changed or (with None) dropped."""
        kept = {name: value for name, value in (query | changes).items() if value not in (None, "")}
        return f"{path}?{urlencode(kept)}" if kept else path

    frame = {
        "user": request.state.user,
        "csrf": forms.csrf_token(request),
        "notice": forms.pending_notice(request),
        "queue": desk.queue,
        "stats": values.pop("stats", None) or desk.stats(),
        "here": here,
    }
    response = plain_page(request, template, **frame | values)
    if forms.NOTICE_COOKIE in request.cookies:
        response.delete_cookie(forms.NOTICE_COOKIE)
    return response
