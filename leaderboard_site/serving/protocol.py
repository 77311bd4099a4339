"""ASGI's vocabulary, and the refusals that are sent before any view runs."""

from collections.abc import Awaitable, Callable, Mapping
from http import HTTPStatus
from typing import Any

import msgspec
from django.http import HttpResponse

type Scope = dict[str, Any]
type Message = Mapping[str, Any]
type Receive = Callable[[], Awaitable[Message]]
type Send = Callable[[Message], Awaitable[None]]
type Headers = list[tuple[bytes, bytes]]


class Refusal(Exception):
    def __init__(self, status: int, detail: str) -> None:
        self.status = status
        self.detail = detail

    def response(self) -> HttpResponse:
        title = HTTPStatus(self.status).phrase
        problem = {"type": "about:blank", "title": title, "status": self.status, "detail": self.detail}
        response = HttpResponse(msgspec.json.encode(problem), "application/problem+json", self.status)
        # A page on another origin may read why it was refused.
        response["Access-Control-Allow-Origin"] = "*"
        if self.status == HTTPStatus.SERVICE_UNAVAILABLE:
            response["Retry-After"] = "1"
        if self.status == HTTPStatus.REQUEST_TIMEOUT:
            response["Connection"] = "close"
        return response


def check_size(size: int, limit: int) -> None:
    if size > limit:
        raise Refusal(413, f"The body is larger than the limit of {limit:,} bytes.")


def header(scope: Scope, name: bytes) -> str:
    return ",".join(value.decode("latin-1") for key, value in scope["headers"] if key == name)
