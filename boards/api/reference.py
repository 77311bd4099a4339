"""Serves the OpenAPI document, the reference page that is made from it, and the gRPC contract."""

import json
import re
from functools import cache
from importlib.resources import files

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.template.loader import render_to_string
from django.urls import path
from django.utils.html import escape, format_html, format_html_join
from django.utils.safestring import SafeString, mark_safe
from django.views.decorators.http import require_safe

from boards.api import examples, openapi
from boards.api.routing import encode
from boards.api.schemas import Json, name_in

PROTO = files("boards.rpc").joinpath("leaderboard.proto").read_bytes()
CODE = re.compile(r"`([^`]+)`")
BOUNDS = {
    "": ("minimum", "maximum"),
    " characters": ("minLength", "maxLength"),
    " items": ("minItems", "maxItems"),
    " entries": ("minProperties", "maxProperties"),
}


@require_safe
async def document(request: HttpRequest) -> HttpResponse:
    return HttpResponse(_encoded(), "application/json", headers={"Access-Control-Allow-Origin": "*"})


@require_safe
async def docs(request: HttpRequest) -> HttpResponse:
    return HttpResponse(_page())


@require_safe
async def proto(request: HttpRequest) -> HttpResponse:
    return HttpResponse(PROTO, "text/plain; charset=utf-8")


urlpatterns = [
    path("openapi.json", document, name="openapi"),
    path("leaderboard.proto", proto, name="proto"),
    path("docs", docs, name="api-docs"),
]


@cache
def _encoded() -> bytes:
    return encode(openapi.document())


@cache
def _page() -> str:
    api = openapi.document()
    parts = api["components"]
    records = parts["schemas"]
    operations = [
        _operation(method.upper(), route, operation, records)
        for route, methods in api["paths"].items()
        for method, operation in methods.items()
    ]
    context = {
        "title": api["info"]["title"],
        "base": settings.PUBLIC_URL + openapi.BASE,
        "introduction": _prose(api["info"]["description"]),
        "credentials": _prose(parts["securitySchemes"]["bearer"]["description"]),
        "errors": [(status, _words(meaning)) for status, meaning in openapi.ERRORS.items()],
        "problem": examples.as_json({"$ref": "Problem"}, records),
        "groups": [tag | {"operations": [o for o in operations if tag["name"] in o["tags"]]} for tag in api["tags"]],
        "records": [_record(name, records) for name in records],
    }
    return render_to_string("api/reference.html", context)


def _operation(method: str, route: str, operation: Json, records: Json) -> Json:
    statuses = [status for status in operation["responses"] if status.startswith("2")]
    content = operation["responses"][statuses[0]].get("content", {})
    reply = content.get("application/json", {}).get("schema")
    body = operation.get("requestBody", {}).get("content", {}).get("application/json", {}).get("schema")
    return operation | {
        "method": method,
        "path": route,
        "needs": operation["x-needs"],
        "description": _prose(operation["description"]),
        "parameters": [_field(p["name"], p["schema"] | p, p["required"]) for p in operation["parameters"]],
        "body": body and _record(name_in(body), records),
        "statuses": " or ".join(statuses),
        "media_types": list(content),
        "reply": reply and _record(name_in(reply), records) | {"example": examples.as_json(reply, records)},
        "curl": examples.curl(method, route, operation, records),
    }


def _record(name: str, records: Json) -> Json:
    record = records[name]
    fields = [_field(key, field, key in record["required"]) for key, field in record["properties"].items()]
    return {"name": name, "description": _prose(record.get("description", "")), "fields": fields}


def _field(name: str, schema: Json, required: bool) -> Json:
    notes = [note for option in schema.get("anyOf", [schema]) for note in _bounds(option)]
    if schema.get("default") not in (None, ""):
        notes.append(f"default {json.dumps(schema['default'])}")
    meaning = _words(schema.get("description", ""))
    return {"name": name, "type": _type(schema), "required": required, "notes": notes, "description": meaning}


def _bounds(schema: Json) -> list[str]:
    ranges = ((schema.get(low), schema[high], unit) for unit, (low, high) in BOUNDS.items() if high in schema)
    return [f"{'up' if low is None else low} to {high:,}{unit}" for low, high, unit in ranges]


def _type(schema: Json) -> SafeString:
    if name := name_in(schema):
        return format_html('<a href="#record-{0}">{0}</a>', name)
    if "anyOf" in schema:
        options = sorted(schema["anyOf"], key=lambda option: option.get("type") == "null")
        return format_html_join(" | ", "{}", ([_type(option)] for option in options))
    if "enum" in schema:
        return escape(" | ".join(map(json.dumps, schema["enum"])))
    kind = schema.get("format") or schema.get("type", "any")
    if kind == "array":
        return _holding("list", schema.get("items", {}))
    if kind == "object" and "additionalProperties" in schema:
        return _holding("map", schema["additionalProperties"])
    return escape(" | ".join(kind) if isinstance(kind, list) else kind)


def _holding(container: str, schema: Json) -> SafeString:
    inner = _type(schema)
    return format_html("{} of ({})" if " | " in inner else "{} of {}", container, inner)


def _words(text: str) -> SafeString:
    return mark_safe(CODE.sub(r"<code>\1</code>", escape(text)))


def _prose(text: str) -> SafeString:
    return format_html_join("", "<p>{}</p>", ([_words(paragraph)] for paragraph in text.split("\n\n") if paragraph))
