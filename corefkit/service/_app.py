"""The routes, and what guards them."""

import asyncio
import secrets
from collections.abc import Mapping
from importlib.metadata import version
from importlib.resources import files
from typing import Annotated, Any

from fastapi import Depends, FastAPI, HTTPException, Query, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer
from starlette.exceptions import HTTPException as AnyRefusal
from starlette.requests import ClientDisconnect

from corefkit._pipeline.resolver import ResolverOrModel, resolver_of
from corefkit.service import _schema
from corefkit.service._answers import Answer, Answerer, Asked, Batcher, refusal

_UPLOAD_SECONDS = 60
_PAGE = {"/": "page.html", "/page.css": "page.css", "/page.js": "page.js"}
_TYPES = {"html": "text/html", "css": "text/css", "js": "text/javascript"}
_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; "
    "connect-src 'self'; img-src data:; form-action 'none'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
}
_Bearer = Annotated[HTTPAuthorizationCredentials | None, Depends(HTTPBearer(auto_error=False))]


def create_app(
    resolver: ResolverOrModel | None = None,
    *,
    name: str | None = None,
    token: str | None = None,
    max_body: int = 2_000_000,
    max_queue: int = 256,
    options: Mapping[str, Any] | None = None,
) -> FastAPI:
    """The service as an ASGI application. `name` is the model's, for `/health`.

    With a `token`, every POST needs it. `max_body` counts bytes, and `max_queue` the requests that
    are under way. `options` are the rewriter's.
    """
    resolver = resolver_of(resolver)
    answerer = Answerer(resolver, options or {})
    resolver("Ann left. She waved.")  # the parser and the lexicons are loaded on first use
    batcher, room = Batcher(answerer), asyncio.Semaphore(max_queue)
    # FastAPI's own pages about the schema load scripts from elsewhere.
    app = FastAPI(title="corefkit", version=version("corefkit"), docs_url=None, redoc_url=None)

    async def authorised(given: _Bearer) -> None:
        if token and not (
            given and secrets.compare_digest(given.credentials.encode(), token.encode())
        ):
            message = "send the header Authorization: Bearer TOKEN"
            raise HTTPException(401, message, {"WWW-Authenticate": "Bearer"})

    async def answered(request: Request, asked: Asked) -> Response:
        if room.locked():
            raise HTTPException(503, "the queue is full; try again shortly", {"Retry-After": "1"})
        async with room:
            return _response(await batcher.answer(asked, await _body(request, max_body)))

    guarded: dict[str, Any] = {"dependencies": [Depends(authorised)], "openapi_extra": _schema.BODY}

    @app.post("/resolve", responses=_schema.RESULTS, **guarded)
    async def resolve(
        request: Request, query: Annotated[_schema.ResolveQuery, Query()]
    ) -> Response:
        """The chains of a record or a list of them, as `corefkit resolve --to json` has them."""
        singletons = query.singletons in ("keep", "true")
        asked = Asked(query.rewrite, query.min_confidence, singletons, query.quotations)
        return await answered(request, asked)

    @app.post("/chunks", responses=_schema.CHUNKS, **guarded)
    async def chunks(request: Request, query: Annotated[_schema.ChunksQuery, Query()]) -> Response:
        """The records in chunks that each name the entities they refer to."""
        return await answered(request, Asked(chunks=(query.size, query.overlap)))

    @app.get("/health")
    async def health() -> dict[str, str]:
        """The model is loaded."""
        model = name or resolver._pipeline.recipe.strategy["name"]
        return {"status": "ok", "model": model, "version": app.version}

    for route, filename in _PAGE.items():
        content = (files("corefkit.service") / "page" / filename).read_bytes()
        _add_file(app, route, content, _TYPES[filename.partition(".")[2]])
    app.exception_handler(AnyRefusal)(_refused)
    app.exception_handler(RequestValidationError)(_bad_query)
    return app


async def _body(request: Request, most: int) -> bytes:
    """The body, unless it says or shows that it is too long."""
    message = f"the body is past the limit of {most:,} bytes, which --max-body raises"
    if int(request.headers.get("content-length", 0)) > most:
        raise HTTPException(413, message)
    body = bytearray()
    try:
        async with asyncio.timeout(_UPLOAD_SECONDS):
            async for piece in request.stream():
                body += piece
                if len(body) > most:
                    raise HTTPException(413, message)
    except (TimeoutError, ClientDisconnect):
        raise HTTPException(408, "the body did not arrive", {"Connection": "close"}) from None
    return bytes(body)


def _add_file(app: FastAPI, route: str, content: bytes, media_type: str) -> None:
    @app.get(route, include_in_schema=False)
    async def file() -> Response:
        return Response(content, headers=_HEADERS, media_type=media_type)


async def _refused(_: Request, error: AnyRefusal) -> Response:
    return _response(refusal(error.status_code, error.detail), error.headers)


async def _bad_query(_: Request, error: RequestValidationError) -> Response:
    faults = (f"{fault['loc'][-1]}: {fault['msg']}" for fault in error.errors())
    return _response(refusal(422, "; ".join(faults)))


def _response(answer: Answer, headers: Mapping[str, str] | None = None) -> Response:
    body = answer.body.encode(errors="backslashreplace")  # half a character, as JSON spells it
    return Response(body, answer.status, _HEADERS | dict(headers or {}), "application/json")
