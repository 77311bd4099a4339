"""What every public view shares: its methods, and a page for each refusal."""

from collections.abc import Awaitable, Callable, Coroutine, Mapping
from functools import wraps
from typing import Any

from django.conf import settings
from django.http import HttpRequest, HttpResponse, HttpResponseNotAllowed
from django.http.response import HttpResponseBase
from django.template.loader import render_to_string
from django.utils.csp import build_policy
from django.utils.text import capfirst

from boards.api.problems import HEADERS_BY_STATUS
from boards.pages.bodies import HEADERS, Body, Piece
from boards.rules.errors import Refusal

type Handler = Callable[..., Awaitable[HttpResponseBase]]
type DjangoView = Callable[..., Coroutine[Any, Any, HttpResponseBase]]

HEADINGS = {
    401: "This link does not work",
    404: "Nothing to see here",
    422: "That did not work",
    503: "Back in a moment",
}
WORTH_A_RETRY = (429, 503)


def public(*, methods: tuple[str, ...] = ("GET", "HEAD"), framed: bool = False) -> Callable[[Handler], DjangoView]:
    def decorate(handler: Handler) -> DjangoView:
        @wraps(handler)
        async def view(request: HttpRequest, **parts: str) -> HttpResponseBase:
            if request.method not in methods:
                return HttpResponseNotAllowed(methods)
            try:
                return await handler(request, **parts)
            except Refusal as refusal:
                return refuse(refusal, framed)

        return view

    return decorate


def render(request: HttpRequest, template: str, context: Mapping[str, Any]) -> HttpResponseBase:
    return Body([Piece(render_to_string(template, context))]).reply(request)


def refuse(refusal: Refusal, framed: bool = False, **context: object) -> HttpResponse:
    status = refusal.status
    context |= {
        "status": status,
        "heading": HEADINGS.get(status, refusal.title),
        "detail": capfirst(str(refusal).removeprefix("board: ")),
        "retry": status in WORTH_A_RETRY,
        "framed": framed,
    }
    headers = {**(framed_headers() if framed else HEADERS), **HEADERS_BY_STATUS.get(status, {})}
    return HttpResponse(render_to_string("pages/error.html", context), status=status, headers=headers)


def framed_headers(origins: tuple[str, ...] = (), style: str = "") -> dict[str, str]:
    """For a page that `origins` may frame, or else anyone. `style` is the hash of its one inline style."""
    policy: dict[str, Any] = {name: value for name, value in settings.SECURE_CSP.items() if name != "frame-ancestors"}
    if origins:
        policy["frame-ancestors"] = ["'self'", *origins]
    if style:
        policy["style-src"] = ["'self'", f"'sha256-{style}'"]
    # In a sandbox the page has no origin, so even its own address is another site's to it.
    return HEADERS | {"Content-Security-Policy": build_policy(policy), "Access-Control-Allow-Origin": "*"}
