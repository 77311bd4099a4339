"""Declares routes. One declaration gives the URL, the checks before the view, and the OpenAPI entry."""

from collections.abc import Awaitable, Callable, Coroutine
from dataclasses import dataclass
from typing import Any, NamedTuple, get_type_hints

import msgspec
from django.http import HttpRequest, HttpResponse
from django.http.response import HttpResponseBase, ResponseHeaders

from boards import throttle
from boards.api import problems
from boards.api.reading import read_json, read_whole_query
from boards.ledger.write import Actor
from boards.responses import Prepared
from boards.rules.errors import Refusal
from boards.standings import access
from boards.standings.access import Viewer

JSON_HEADERS = ResponseHeaders({"Content-Type": "application/json"} | problems.HEADERS)
NO_CONTENT = Prepared(b"", ResponseHeaders(problems.HEADERS), 204)

type Handler = Callable[..., Awaitable[Any]]
encode = msgspec.json.Encoder().encode


class Created[T](NamedTuple):
    """Makes a reply a 201."""

    reply: T


@dataclass(frozen=True)
class Route:
    method: str
    path: str
    handler: Handler
    # None where no key is needed.
    scope: str | None
    # The types of the handler's `body` and `query`, where it has them.
    body: Any
    query: Any
    reply: Any
    creates: bool
    # The type to document, where the handler reads the parts of its body one by one.
    documented_body: Any


ROUTES: list[Route] = []


def route[F: Handler](
    method: str, path: str, scope: str | None = None, *, reply: Any = None, creates: bool = False, body: Any = None
) -> Callable[[F], F]:
    """The handler takes the viewer, the path's parts, and `body` or `query`. Its docstring is the documentation.

    It returns a record, JSON that is already encoded, a response, or None for a 204.
    """

    def declare(handler: F) -> F:
        types = get_type_hints(handler)
        read, query = types.get("body"), types.get("query")
        ROUTES.append(Route(method, path, handler, scope, read, query, reply, creates, body or read))
        return handler

    return declare


def actor(viewer: Viewer, reason: str = "") -> Actor:
    return Actor(f"key {viewer.key.hint}…" if viewer.key else "the API", reason)


def endpoint(routes: dict[str, Route]) -> Callable[..., Coroutine[Any, Any, HttpResponseBase]]:
    """The Django view for one path, given its routes by method."""
    methods = ", ".join([*routes, *(["HEAD"] if "GET" in routes else []), "OPTIONS"])

    async def view(request: HttpRequest, **parts: Any) -> HttpResponseBase:
        found = routes.get("GET" if request.method == "HEAD" else request.method or "")
        if found is None:
            return _other_method(request, methods)
        try:
            meta = request.META
            viewer = await throttle.admit(access.bearer(meta.get("HTTP_AUTHORIZATION")), meta.get("REMOTE_ADDR", ""))
            if found.scope:
                viewer.require(found.scope)
            if found.body:
                parts["body"] = read_json(found.body, request.body)
            if found.query:
                parts["query"] = read_whole_query(found.query, request.GET)
            reply = await found.handler(viewer, **parts)
        except Refusal as refusal:
            return problems.refuse(refusal)
        if isinstance(reply, HttpResponseBase):
            return reply
        if isinstance(reply, Created):
            return Prepared(encode(reply.reply), JSON_HEADERS, 201)
        return NO_CONTENT if reply is None else Prepared(reply if type(reply) is bytes else encode(reply), JSON_HEADERS)

    return view


def _other_method(request: HttpRequest, methods: str) -> HttpResponse:
    if request.method == "OPTIONS":
        # Any origin may call: the API reads no cookie, so a page can use only a key or token that it holds.
        allowed = {"Methods": methods, "Headers": "Authorization, Content-Type", "Origin": "*"}
        response = HttpResponse(status=204, headers={f"Access-Control-Allow-{k}": v for k, v in allowed.items()})
        response["Access-Control-Max-Age"] = "86400"
    else:
        response = problems.refuse(problems.WrongMethod(f"this route takes {methods}"))
    response["Allow"] = methods
    return response
