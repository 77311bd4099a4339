"""The console's handler: Django's own, with a bound on the threads and Postgres connections that it may take."""

import asyncio
from collections.abc import Callable
from contextlib import AsyncExitStack
from time import perf_counter

from django.core.handlers.asgi import ASGIHandler
from django.http import HttpRequest, HttpResponse

from boards.metrics import observe_request
from leaderboard_site.serving.protocol import Message, Receive, Refusal, Scope, Send, check_size, header
from leaderboard_site.serving.security import check_host, security_headers

SLOTS = 8
WAIT_SECONDS = 5.0
UPLOAD_BYTES = 256 * 2**20

type View = Callable[[HttpRequest], HttpResponse]


def own_policy_decides_framing(get_response: View) -> View:
    """Middleware: a response with a Content-Security-Policy of its own gets no X-Frame-Options."""

    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        if "Content-Security-Policy" in response:
            response.xframe_options_exempt = True
        return response

    return middleware


class ConsoleHandler:
    def __init__(self) -> None:
        self.django = ASGIHandler()
        self.slots = asyncio.Semaphore(SLOTS)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        started = perf_counter()
        size = 0

        async def receive_then_take_slot() -> Message:
            # The slot is taken with the last piece of the body, so a slow upload holds none.
            nonlocal size
            message = await receive()
            if message["type"] == "http.request":
                size += len(message.get("body", b""))
                check_size(size, UPLOAD_BYTES)
                if not message.get("more_body"):
                    await self.take_slot(held)
            return message

        async def send_and_observe(message: Message) -> None:
            if message["type"] == "http.response.start":
                observe_request("manage/", message["status"], perf_counter() - started)
            await send(message)

        try:
            check_host(header(scope, b"host") or scope["server"][0])
            check_size(int(header(scope, b"content-length") or 0), UPLOAD_BYTES)
            async with AsyncExitStack() as held:
                await self.django(scope, receive_then_take_slot, send_and_observe)
        except Refusal as refusal:
            response = refusal.response()
            for name, value in security_headers(scope.get("scheme", "http")):
                response[name.decode()] = value.decode()
            await self.django.send_response(response, send_and_observe)

    async def take_slot(self, held: AsyncExitStack) -> None:
        try:
            async with asyncio.timeout(WAIT_SECONDS):
                await held.enter_async_context(self.slots)
        except TimeoutError:
            raise Refusal(503, "The console is busy. Try again in a moment.") from None
