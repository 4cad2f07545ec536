"""Lets an API route return msgspec records, and take JSON whatever its Content-Type says."""

import inspect
from collections.abc import Callable, Coroutine
from functools import wraps
from typing import Any

import msgspec
from fastapi import APIRouter, HTTPException, Request, Response
from fastapi.routing import APIRoute
from starlette.datastructures import MutableHeaders

JSON = "application/json"
UNREADABLE = (ValueError, msgspec.DecodeError, RecursionError)

# Each route's return type by its operation id, for the OpenAPI document.
answers: dict[str, Any] = {}


def not_json(error: Exception) -> HTTPException:
    cause = "it is nested too deeply" if isinstance(error, RecursionError) else error
    return HTTPException(400, f"The body cannot be read as UTF-8 JSON ({cause}); mend it and send it again.")


class _JsonRequest(Request):
    async def json(self) -> Any:
        # Unlike the standard library, msgspec refuses half a surrogate pair, which no later step could store.
        try:
            return msgspec.json.decode(await self.body())
        except UNREADABLE as error:
            raise not_json(error) from None


class _JsonRoute(APIRoute):
    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        handle = super().get_route_handler()

        async def handle_as_json(request: Request) -> Response:
            MutableHeaders(scope=request.scope)["content-type"] = JSON  # `curl -d` calls everything a form
            return await handle(_JsonRequest(request.scope, request.receive))

        return handle_as_json


class Router(APIRouter):
    def __init__(self, tag: str, prefix: str = "/api", **options: Any) -> None:
        super().__init__(prefix=prefix, tags=[tag], route_class=_JsonRoute, **options)

    def add_api_route(self, path: str, endpoint: Callable[..., Any], **options: Any) -> None:
        @wraps(endpoint)
        def encoded(**arguments: Any) -> Response:
            answer = endpoint(**arguments)
            if isinstance(answer, Response):
                return answer
            if answer is None:
                return Response(status_code=204)
            return Response(msgspec.json.encode(answer), options["status_code"] or 200, media_type=JSON)

        returns = inspect.signature(endpoint).return_annotation
        options |= {"response_model": None, "operation_id": endpoint.__name__}
        if returns is None:
            options["status_code"] = 204
        elif returns is not Response:
            answers[endpoint.__name__] = returns
        super().add_api_route(path, encoded, **options)
