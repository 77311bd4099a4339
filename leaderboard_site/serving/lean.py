"""The handler of the API and the public pages: Django's URLs, requests and responses, with no middleware or thread."""

import asyncio
from contextlib import aclosing
from functools import lru_cache
from time import perf_counter
from typing import Any

from django.conf import settings
from django.core.exceptions import RequestAborted
from django.core.handlers.exception import response_for_exception
from django.http import HttpResponsePermanentRedirect
from django.http.response import HttpResponseBase
from django.urls import Resolver404, ResolverMatch, get_resolver, is_valid_path
from django.utils.http import escape_leading_slashes

from boards.metrics import observe_request
from boards.rules.limits import BODY_BYTES
from leaderboard_site.serving.protocol import Headers, Receive, Refusal, Scope, Send, check_size
from leaderboard_site.serving.request import LeanRequest
from leaderboard_site.serving.security import check_host, security_headers

BODY_SECONDS = 60
REMEMBERED_PATHS = 2048
LONGEST_REMEMBERED_PATH = 200
BODILESS_STATUSES = (204, 304)
# Probes call a process by its own address over plain HTTP, so these skip the host check and the redirect to https.
PROBE_PATHS = frozenset({"/healthz", "/readyz", "/metrics"})


class LeanHandler:
    def __init__(self) -> None:
        self.resolver = get_resolver()
        self.resolve_again = lru_cache(REMEMBERED_PATHS)(self.resolver.resolve)
        self.https_only = settings.SECURE_SSL_REDIRECT
        self.default_headers = lru_cache(256)(default_headers)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        started = perf_counter()
        request = LeanRequest(scope)
        response: Any
        try:
            response = await self.respond(request, receive)
        except Refusal as refusal:
            response = refusal.response()
        except RequestAborted:
            return
        except Exception as error:
            response = response_for_exception(request, error)

        status = response.status_code
        headers = self.headers_of(response, scope.get("scheme", "http"))
        if response.streaming:
            await send({"type": "http.response.start", "status": status, "headers": headers})
            await stream(response, receive, send)
        else:
            body = response.content
            if status not in BODILESS_STATUSES and "content-length" not in response.headers._store:
                headers.append((b"content-length", b"%d" % len(body)))
            await send({"type": "http.response.start", "status": status, "headers": headers})
            await send({"type": "http.response.body", "body": body})
        match = request.resolver_match
        observe_request(match.route if match else "unmatched", status, perf_counter() - started)

    async def respond(self, request: LeanRequest, receive: Receive) -> HttpResponseBase:
        path, meta = request.path, request.META
        if path not in PROBE_PATHS:
            check_host(meta.get("HTTP_HOST") or meta["SERVER_NAME"])
            if self.https_only and not request.is_secure():
                return HttpResponsePermanentRedirect(settings.PUBLIC_URL + request.get_full_path())
        try:
            match: ResolverMatch = (
                self.resolve_again(path) if len(path) <= LONGEST_REMEMBERED_PATH else self.resolver.resolve(path)
            )
        except Resolver404:
            if request.method in ("GET", "HEAD") and not path.endswith("/") and is_valid_path(f"{path}/"):
                return HttpResponsePermanentRedirect(escape_leading_slashes(request.get_full_path(True)))
            raise
        request.resolver_match = match
        if request.method != "GET":
            check_size(int(meta.get("CONTENT_LENGTH", 0)), BODY_BYTES)
            request._body = await read_body(receive)
        response = await match.func(request, *match.args, **match.kwargs)
        if not isinstance(response, HttpResponseBase):
            raise TypeError(f"The view of {match.route} returned {type(response).__name__}, not a response.")
        return response

    def headers_of(self, response: Any, scheme: str) -> Headers:
        own = response.headers._store  # Lower-case name to (name, value).
        headers = [(name.encode(), value.encode("latin-1")) for name, value in own.values()]
        headers += self.default_headers(scheme, *own)
        if response.cookies:
            headers += [(b"set-cookie", cookie.OutputString().encode()) for cookie in response.cookies.values()]
        return headers


def default_headers(scheme: str, *own_names: str) -> Headers:
    """The security headers that a response with these headers of its own still needs."""
    taken = {name.encode() for name in own_names}
    if b"content-security-policy" in taken:
        taken.add(b"x-frame-options")  # Its own policy says who may frame it.
    return [(name, value) for name, value in security_headers(scheme) if name not in taken]


async def read_body(receive: Receive) -> bytes:
    # Most bodies come in one piece, and need no timer: the server closes a connection that stays silent.
    piece, more = await read_piece(receive)
    body = bytearray(piece) if more else piece
    if more:
        try:
            async with asyncio.timeout(BODY_SECONDS):
                while more and len(body) <= BODY_BYTES:
                    piece, more = await read_piece(receive)
                    body += piece
        except TimeoutError:
            raise Refusal(408, f"The body did not arrive within {BODY_SECONDS} seconds.") from None
    check_size(len(body), BODY_BYTES)
    return bytes(body)


async def read_piece(receive: Receive) -> tuple[bytes, bool]:
    message = await receive()
    if message["type"] == "http.disconnect":
        raise RequestAborted
    return message.get("body", b""), message.get("more_body", False)


async def stream(response: Any, receive: Receive, send: Send) -> None:
    """Only a stream can outlast its reader by much, so only a stream pays for a task that listens for that."""

    async def send_parts() -> None:
        async with aclosing(aiter(response)) as parts:
            async for part in parts:
                await send({"type": "http.response.body", "body": part, "more_body": True})
                await asyncio.sleep(0)  # send() seldom yields, and other requests need their turn.
        await send({"type": "http.response.body"})

    async def cancel_on_disconnect() -> None:
        while (await receive())["type"] != "http.disconnect":
            pass
        sending.cancel()

    try:
        async with asyncio.TaskGroup() as tasks:
            sending = tasks.create_task(send_parts())
            listening = tasks.create_task(cancel_on_disconnect())
            sending.add_done_callback(lambda _: listening.cancel())
    finally:
        # response.close() would also send request_finished, whose receivers must not run on the event loop.
        for close in response._resource_closers:
            close()
