"""Turns an expected error into one sentence: JSON for a program, a page for a person."""

from fastapi import Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from redis import RedisError
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect

from connectors.errors import ConnectorError
from models.errors import ModelError
from review.errors import Conflict, NotFound, ReviewError
from review.web.console.rendering import plain_page

EXPECTED = (
    HTTPException,
    RequestValidationError,
    ClientDisconnect,
    ReviewError,
    ConnectorError,
    ModelError,
    RedisError,
)

# In place of the framework's two-word messages.
_SENTENCES = {
    "Not Found": "There is nothing at this address; /docs lists the API.",
    "Method Not Allowed": "This address does not take that method; /docs lists the API.",
}


def is_api(request: Request) -> bool:
    return request.scope["path"].startswith("/api/") or request.scope["path"] in ("/api", "/healthz")


def refusal(request: Request, error: Exception) -> Response:
    status, message = _explain(error)
    headers = getattr(error, "headers", None)
    if is_api(request):
        return JSONResponse({"error": message}, status, headers)
    return plain_page(request, "refusal.html", status, headers, message=message)


def _explain(error: Exception) -> tuple[int, str]:
    match error:
        case HTTPException():
            return error.status_code, _SENTENCES.get(error.detail, error.detail)
        case RequestValidationError():
            first = error.errors()[0]
            where = ".".join(str(part)[:60] for part in first["loc"][1:]) or first["loc"][0]
            return 422, f"`{where}`: {first['msg'].removeprefix('Value error, ')}."
        case NotFound():
            return 404, str(error)
        case Conflict():
            return 409, str(error)
        case RedisError():
            # Its own message names the server's address, and this one may go to a stranger.
            return 503, f"Redis failed ({type(error).__name__}); check that it runs and has room, then try again."
        case ConnectorError():
            return 503, str(error)
        case _:
            return 400, str(error)
