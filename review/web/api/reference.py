"""The OpenAPI document, and a page drawn from it."""

from functools import cache
from importlib.metadata import version
from typing import Any

import msgspec
from fastapi import APIRouter, FastAPI, Request, Response
from fastapi.openapi.utils import get_openapi
from fastapi.responses import JSONResponse

from connectors.post import Post
from review.web.api.routing import JSON, answers
from review.web.console.rendering import plain_page

Schema = dict[str, Any]

router = APIRouter()


class Refusal(msgspec.Struct):
    """One sentence with the cause and the mend."""

    error: str


@router.get("/openapi.json")
def openapi_json(request: Request) -> Response:
    return JSONResponse(_document(request.app))


@router.get("/docs")
def docs(request: Request) -> Response:
    document = _document(request.app)
    groups: dict[str, list[Schema]] = {}
    for path, methods in document["paths"].items():
        for method, operation in methods.items():
            groups.setdefault(operation["tags"][0], []).append({"path": path, "method": method.upper(), **operation})
    schemas = document["components"]["schemas"]
    return plain_page(request, "reference.html", groups=groups, schemas=schemas, url=request.app.state.url)


@cache
def _document(app: FastAPI) -> Schema:
    """FastAPI describes what each route takes, and msgspec what it returns."""
    document = get_openapi(title="Upstander", version=version("upstander"), routes=app.routes)
    (refusal, posts, *returned), records = msgspec.json.schema_components(
        [Refusal, Post | list[Post], *answers.values()], ref_template="#/components/schemas/{name}"
    )
    returned_by = dict(zip(answers, returned, strict=True))
    for methods in document["paths"].values():
        for operation in methods.values():
            responses = operation["responses"]
            responses.pop("422", None)
            if schema := returned_by.get(operation["operationId"]):
                next(iter(responses.values()))["content"] = {JSON: {"schema": schema}}
            responses["default"] = {"description": "A refusal", "content": {JSON: {"schema": refusal}}}
    document["paths"]["/api/posts"]["post"]["requestBody"] = {"required": True, "content": {JSON: {"schema": posts}}}
    taken = {
        name: schema for name, schema in document["components"]["schemas"].items() if "ValidationError" not in name
    }
    document["components"] = {
        "schemas": dict(sorted((taken | records).items())),
        "securitySchemes": {"token": {"type": "http", "scheme": "bearer"}},
    }
    document["security"] = [{"token": []}]
    return document
