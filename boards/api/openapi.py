"""The OpenAPI 3.1 document, made from the declared routes."""

import inspect
import re
import sys
from functools import cache

from boards.api import schemas
from boards.api.problems import HEADERS_BY_STATUS, Problem
from boards.api.routing import ROUTES, Route
from boards.api.schemas import Json
from boards.rules import limits

BASE = "/api/v1"
PATH_PART = re.compile(r"\{(\w+)\}")

INTRODUCTION = """\
Post results from your game's server, and read exact ranks from anywhere. Bodies and replies are JSON.

Scores in replies are strings, because JavaScript loses digits past 2⁵³. Every `PUT` creates or updates, and absent \
fields stay as they are. Any origin may call the API, which reads no cookies.

To follow a table live, open a WebSocket to `/ws/boards/{board}/`. It sends a snapshot of the top 100, then diffs."""

CREDENTIALS = """\
Send `Authorization: Bearer KEY`. A key belongs to one game and has the scope `read`, `submit` or `admin`, each of \
which includes the ones before it. Keep `submit` and `admin` keys on your server.

A player token goes in the same header, and is safe in a game client: it reads the game's boards and that player's \
friends, and writes nothing. Public boards are read with neither."""

ERRORS = {
    400: "The body is not JSON.",
    401: "The key or token is missing, wrong, expired or revoked.",
    403: "The key lacks the scope.",
    404: "There is no such thing, or it is private.",
    409: "It conflicts with what is stored, such as the same match with another score.",
    410: "The cursor is older than the event feed.",
    413: f"The body is over {limits.BODY_BYTES // 2**20} MiB, or a batch has over {limits.BATCH:,} items.",
    422: "A field is invalid or unknown.",
    429: "Too many requests. Wait for the seconds in `Retry-After`.",
    503: "The site is overloaded or a server is away. Send the same request after `Retry-After`.",
}

# These take a player token, so their handlers check who is asking and their routes name no scope.
TOKEN_ROUTES = {"get_friends": "read key or player token", "get_own_score": "player token"}


@cache
def document() -> Json:
    bodies = [kind for route in ROUTES for kind in (route.documented_body, route.reply) if isinstance(kind, type)]
    paths: Json = {}
    for route in ROUTES:
        paths.setdefault(route.path, {})[route.method.lower()] = _operation(route)
    groups = {_tag(route): inspect.getdoc(sys.modules[route.handler.__module__]) for route in ROUTES}
    return {
        "openapi": "3.1.0",
        "info": {"title": "Leaderboard API", "version": "1", "description": INTRODUCTION},
        "servers": [{"url": BASE}],
        "tags": [{"name": name, "description": description} for name, description in groups.items()],
        "paths": paths,
        "components": {
            "schemas": schemas.of_records([*bodies, Problem]),
            "responses": {f"Error{status}": _error(status) for status in ERRORS},
            "securitySchemes": {"bearer": {"type": "http", "scheme": "bearer", "description": CREDENTIALS}},
        },
    }


def _tag(route: Route) -> str:
    return route.handler.__module__.rpartition(".")[2]


def _operation(route: Route) -> Json:
    name = route.handler.__name__
    summary, _, description = (inspect.getdoc(route.handler) or "").partition("\n\n")
    needs = f"{route.scope} key" if route.scope else TOKEN_ROUTES.get(name)
    operation = {
        "operationId": name,
        "tags": [_tag(route)],
        "summary": summary.removesuffix("."),
        "description": description,
        "security": [{"bearer": [route.scope] if route.scope else []}, *([] if needs else [{}])],
        "x-needs": needs or "no key on a public board",
        "parameters": _parameters(route),
        "responses": _successes(route) | _errors(route),
    }
    if route.documented_body:
        operation["requestBody"] = {"required": True, "content": _json(route.documented_body)}
    return operation


def _parameters(route: Route) -> list[Json]:
    found = [
        _parameter(name, "path", True, schemas.explain({"type": "string", "minLength": 1}, name))
        for name in PATH_PART.findall(route.path)
    ]
    if route.query:
        query = schemas.of_records([route.query])[route.query.__name__]
        fields = [_parameter(name, "query", name in query["required"], s) for name, s in query["properties"].items()]
        found += sorted(fields, key=lambda field: not field["required"])
    return found


def _parameter(name: str, where: str, required: bool, schema: Json) -> Json:
    if schema.get("default") in (None, ""):
        schema.pop("default", None)
    description = schema.pop("description", "")
    return {"name": name, "in": where, "required": required, "description": description, "schema": schema}


def _json(record: type, media_type: str = "application/json") -> Json:
    return {media_type: {"schema": schemas.ref(record)}}


def _successes(route: Route) -> Json:
    if route.reply is None:
        return {"204": {"description": "Done."}}
    if isinstance(route.reply, tuple):
        return {"200": {"description": "A file.", "content": {media_type: {} for media_type in route.reply}}}
    statuses = {"200": "Changed.", "201": "Created."} if route.creates else {"200": "Done."}
    return {status: {"description": words, "content": _json(route.reply)} for status, words in statuses.items()}


def _errors(route: Route) -> Json:
    feed = route.path == "/events"
    only_where = {
        400: route.body,
        404: route.body or "{" in route.path,
        409: feed or route.method != "GET",
        410: feed,
        413: route.body,
    }
    statuses = [status for status in ERRORS if only_where.get(status, True)]
    return {str(status): {"$ref": f"#/components/responses/Error{status}"} for status in statuses}


def _error(status: int) -> Json:
    headers = {name: {"required": True, "schema": {"type": "string"}} for name in HEADERS_BY_STATUS.get(status, ())}
    return {"description": ERRORS[status], "headers": headers, "content": _json(Problem, "application/problem+json")}
