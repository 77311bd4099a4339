"""One web worker: uvicorn on a socket that it inherits from `up`."""

import asyncio
import gc
import socket
import sys

import uvicorn
from django.conf import settings
from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol

from leaderboard_site.running import lifeline
from leaderboard_site.running.listening import BACKLOG

HEAD_BYTES = 64 * 1024
SOCKET_MESSAGE_BYTES = 16 * 1024
DRAIN_SECONDS = 10
# Longer than a proxy keeps an idle connection (60 s in nginx and most load balancers), so the proxy closes first.
KEEP_ALIVE_SECONDS = 75


class BoundedHeadProtocol(HttpToolsProtocol):
    """httptools would otherwise wait for a request's headers, and collect them, without end."""

    in_head = False
    head_bytes = 0

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self.close_if_silent()

    def data_received(self, data: bytes) -> None:
        # Only reads that lie wholly within a head are counted: the others may hold another request's body.
        self.head_bytes = self.head_bytes + len(data) if self.in_head else 0
        super().data_received(data)
        if not self.in_head or self.transport.is_closing():
            return
        if self.head_bytes > HEAD_BYTES:
            self.send_400_response(f"The request's headers are larger than the limit of {HEAD_BYTES:,} bytes.")
        elif self.cycle is None or self.cycle.response_complete:
            self.close_if_silent()

    def close_if_silent(self) -> None:
        self.timeout_keep_alive_task = self.loop.call_later(self.timeout_keep_alive, self.timeout_keep_alive_handler)

    def on_message_begin(self) -> None:
        self.in_head, self.head_bytes = True, 0
        super().on_message_begin()

    def on_headers_complete(self) -> None:
        self.in_head = False
        super().on_headers_complete()


def serve(listener: socket.socket) -> None:
    config = uvicorn.Config(
        "leaderboard_site.asgi:application",
        loop="uvloop",
        http=BoundedHeadProtocol,
        lifespan="on",
        # wsproto without deflate takes a tenth of the memory for each socket.
        ws="wsproto",
        ws_per_message_deflate=False,
        ws_max_size=SOCKET_MESSAGE_BYTES,
        forwarded_allow_ips=settings.TRUSTED_PROXIES,
        backlog=BACKLOG,
        timeout_keep_alive=KEEP_ALIVE_SECONDS,
        timeout_graceful_shutdown=DRAIN_SECONDS,
        server_header=False,
        access_log=False,
        log_config=None,
    )
    config.load()
    gc.freeze()  # The collector need not walk the imported code again and again.
    uvicorn.Server(config).run([listener])


if __name__ == "__main__":
    lifeline.hold()
    serve(socket.socket(fileno=int(sys.argv[1])))
