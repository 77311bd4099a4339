"""The Channels consumer: one socket, watching one view."""

import asyncio
from contextlib import AsyncExitStack, suppress
from typing import Annotated, Any, ClassVar

from channels.consumer import get_handler_name
from channels.exceptions import StopConsumer
from channels.generic.websocket import AsyncWebsocketConsumer
from django.http import QueryDict
from msgspec import Meta

from boards.api import problems
from boards.api.reading import read_query
from boards.api.standings import ViewQuery
from boards.live import hub
from boards.live.feeds import Subject, Watcher
from boards.live.frames import Form, JsonForm
from boards.rules.errors import Refusal, Unavailable
from boards.standings import access

TRY_AGAIN_LATER = 1013
# A browser cannot set a header on a socket, and a URL ends up in logs, so it sends ["bearer", TOKEN] as protocols.
BEARER = "bearer"


class SocketQuery(ViewQuery):
    limit: Annotated[int, Meta(ge=1, le=100)] = 100


class BoardConsumer(AsyncWebsocketConsumer):  # type: ignore[misc]
    """A subclass may change `form`, `subject` and `credential`."""

    form: ClassVar[Form[str]] = JsonForm()
    # The hub has one subscription for the process, so a socket needs no channel of its own.
    channel_layer_alias = None

    def subject(self) -> Subject:
        query = read_query(SocketQuery, QueryDict(self.scope["query_string"]))
        board = self.scope["url_route"]["kwargs"]["board"]
        return Subject(self.form, board, query.period, query.segment, query.limit, query.live)

    def credential(self) -> str | None:
        protocols: list[str] = self.scope["subprotocols"]
        if len(protocols) == 2 and protocols[0] == BEARER:
            return protocols[1]
        return access.bearer(self.header(b"authorization"))

    def header(self, name: bytes) -> str | None:
        return next((value.decode("latin-1") for key, value in self.scope["headers"] if key == name), None)

    async def __call__(self, scope: dict[str, Any], receive: Any, send: Any) -> None:
        # A consumer that crashes skips disconnect(), so the clean-up is here.
        async with AsyncExitStack() as self.cleanup:
            await super().__call__(scope, receive, send)

    async def dispatch(self, message: dict[str, Any]) -> None:
        """Without the stock hop to a thread, which only tends ORM connections."""
        await getattr(self, get_handler_name(message))(message)

    async def connect(self) -> None:
        try:
            watching = hub.watching(self.subject(), self.credential(), (self.scope.get("client") or ["unknown"])[0])
            watcher = await self.cleanup.enter_async_context(watching)
        except Refusal as refusal:
            await self._refuse(refusal)
            return
        await self.accept(BEARER if BEARER in self.scope["subprotocols"] else None)
        self.cleanup.callback(asyncio.create_task(self._push(watcher)).cancel)

    async def receive(self, text_data: str | None = None, bytes_data: bytes | None = None) -> None:
        """A browser cannot see the protocol's own pings, so it may ask whether the socket is alive."""
        if text_data == "ping":
            await self.send("pong")

    async def websocket_disconnect(self, message: dict[str, Any]) -> None:
        raise StopConsumer

    async def _push(self, watcher: Watcher[str]) -> None:
        # The server raises these for a send that races the closing of the socket.
        with suppress(OSError, RuntimeError):
            try:
                async for frame in watcher:
                    await self.base_send({"type": "websocket.send", "text": frame})
            except Refusal as refusal:
                code = TRY_AGAIN_LATER if isinstance(refusal, Unavailable) else 4000 + refusal.status
                await self.close(code, refusal.title)

    async def _refuse(self, refusal: Refusal) -> None:
        response = problems.refuse(refusal)
        headers = [(name.encode(), value.encode()) for name, value in response.items()]
        await self.base_send({"type": "websocket.http.response.start", "status": refusal.status, "headers": headers})
        await self.base_send({"type": "websocket.http.response.body", "body": response.content})
