"""Django's request, built with less work: whatever a view does not ask for is never parsed."""

from collections.abc import Iterator, Mapping
from functools import cached_property
from io import BytesIO
from typing import Any
from urllib.parse import unquote_plus

from django.core.handlers.asgi import ASGIRequest
from django.http import QueryDict
from django.http.request import HttpHeaders
from django.urls import ResolverMatch
from django.utils.http import parse_header_parameters

from leaderboard_site.serving.protocol import Scope

REMEMBERED_NAMES = 500
LONGEST_REMEMBERED_NAME = 64


class MetaKeys(dict[bytes | str, str]):
    """Header name to key in META. Clients choose the names, so only so many are remembered."""

    def __missing__(self, name: bytes | str) -> str:
        if isinstance(name, str):
            key = HttpHeaders.to_wsgi_name(name)
        else:
            # As in Django, a name with an underscore is dropped: it could pose as one with a hyphen.
            key = "" if b"_" in name else HttpHeaders.to_wsgi_name(name.decode("latin-1"))
        if len(self) < REMEMBERED_NAMES and len(name) <= LONGEST_REMEMBERED_NAME:
            self[name] = key
        return key


META_KEYS = MetaKeys()


class HeaderView(Mapping[str, str]):
    """`request.headers` as a view of META, where Django's makes a copy."""

    def __init__(self, meta: dict[str, Any]) -> None:
        self.meta = meta

    def __getitem__(self, name: str) -> str:
        value: str = self.meta[META_KEYS[name]]
        return value

    def get(self, name: str, default: Any = None) -> Any:
        return self.meta.get(META_KEYS[name], default)

    def __iter__(self) -> Iterator[str]:
        return iter(HttpHeaders(self.meta))

    def __len__(self) -> int:
        return len(HttpHeaders(self.meta))


class LeanRequest(ASGIRequest):
    _post_parse_error = False
    _read_started = False
    _body = b""
    resolver_match: ResolverMatch | None = None
    script_name = ""

    def __init__(self, scope: Scope) -> None:
        self.scope = scope
        self.path = self.path_info = scope["path"]
        self.method = scope["method"]
        server = scope.get("server") or ("unknown", 0)
        self.META = meta = {
            "REQUEST_METHOD": self.method,
            "QUERY_STRING": scope["query_string"].decode(errors="replace"),
            "SCRIPT_NAME": "",
            "PATH_INFO": self.path,
            "SERVER_NAME": server[0],
            "SERVER_PORT": str(server[1]),
        }
        if client := scope.get("client"):
            meta["REMOTE_ADDR"], meta["REMOTE_PORT"] = client
        for name, value in scope["headers"]:
            key = META_KEYS[name]
            if key in meta:
                meta[key] += ("; " if name == b"cookie" else ",") + value.decode("latin-1")
            elif key:
                meta[key] = value.decode("latin-1")

    @cached_property
    def GET(self) -> QueryDict:  # type: ignore[override]
        fields: dict[str, list[str]] = {}
        for field in self.META["QUERY_STRING"].split("&"):
            if field:
                name, _, value = field.partition("=")
                if "%" in field or "+" in field:
                    name, value = unquote_plus(name), unquote_plus(value)
                fields.setdefault(name, []).append(value)
        query = QueryDict.__new__(QueryDict)
        dict.update(query, fields)
        query._mutable = False
        return query

    @cached_property
    def headers(self) -> HeaderView:  # type: ignore[override]
        return HeaderView(self.META)

    @cached_property
    def content_type(self) -> str:  # type: ignore[override]
        return parse_header_parameters(self.META.get("CONTENT_TYPE", ""))[0]

    @cached_property
    def content_params(self) -> dict[str, str]:  # type: ignore[override]
        return parse_header_parameters(self.META.get("CONTENT_TYPE", ""))[1]

    @property
    def body(self) -> bytes:
        return self._body

    @cached_property
    def _stream(self) -> BytesIO:  # type: ignore[override]
        return BytesIO(self._body)
