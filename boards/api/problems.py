"""Every JSON error, as an RFC 9457 problem."""

import msgspec
from django.http import HttpRequest, HttpResponse

from boards.rules.errors import NotFound, Refusal

HEADERS = {"Access-Control-Allow-Origin": "*", "Cache-Control": "no-store"}
HEADERS_BY_STATUS = {401: {"WWW-Authenticate": "Bearer"}, 429: {"Retry-After": "1"}, 503: {"Retry-After": "1"}}


class Problem(msgspec.Struct):
    type: str
    title: str
    status: int
    detail: str


class WrongMethod(Refusal):
    status = 405
    title = "Method not allowed"


class Fault(Refusal):
    status = 500
    title = "Server error"


def problem(refusal: Refusal) -> Problem:
    return Problem("about:blank", refusal.title, refusal.status, str(refusal))


def refuse(refusal: Refusal) -> HttpResponse:
    body, headers = msgspec.json.encode(problem(refusal)), HEADERS | HEADERS_BY_STATUS.get(refusal.status, {})
    return HttpResponse(body, "application/problem+json", refusal.status, headers=headers)


def not_found(request: HttpRequest, exception: Exception | None = None) -> HttpResponse:
    return refuse(NotFound("there is no such route; /api/v1/docs lists them"))


def server_error(request: HttpRequest) -> HttpResponse:
    return refuse(Fault("the server failed; its log has the cause"))
