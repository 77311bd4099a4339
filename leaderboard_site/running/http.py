"""Limits that uvicorn lacks."""

import asyncio
import socket

from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol
from uvicorn.protocols.websockets.wsproto_impl import WSProtocol

HEAD_BYTES = 64 * 1024
SOCKET_BUFFER_BYTES = 128 * 1024


class BoundedProtocol(HttpToolsProtocol):
    """httptools would otherwise collect a request's headers, and wait for the rest of it, without end."""

    in_message = False
    in_head = False
    head_bytes = 0

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self.close_if_silent()

    def data_received(self, data: bytes) -> None:
        # Only reads that lie wholly within a head are counted: the others may hold another request's body.
        self.head_bytes = self.head_bytes + len(data) if self.in_head else 0
        super().data_received(data)
        if self.transport.is_closing():
            return
        if self.in_head and self.head_bytes > HEAD_BYTES:
            self.send_400_response(f"The request's headers are larger than the limit of {HEAD_BYTES:,} bytes.")
        elif self.awaits_rest_of_request():
            self.close_if_silent()

    def awaits_rest_of_request(self) -> bool:
        if not self.in_message:
            return False
        return not self.in_head or self.cycle is None or self.cycle.response_complete

    def close_if_silent(self) -> None:
        self.timeout_keep_alive_task = self.loop.call_later(self.timeout_keep_alive, self.timeout_keep_alive_handler)

    def on_message_begin(self) -> None:
        self.in_message, self.in_head, self.head_bytes = True, True, 0
        super().on_message_begin()

    def on_headers_complete(self) -> None:
        self.in_head = False
        super().on_headers_complete()

    def on_message_complete(self) -> None:
        self.in_message = False
        super().on_message_complete()


class BoundedSocket(WSProtocol):
    """A peer that never reads costs a fixed amount of memory, and only until its next ping is due."""

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        transport.get_extra_info("socket").setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, SOCKET_BUFFER_BYTES)

    def pause_writing(self) -> None:
        super().pause_writing()
        # Each ping that it sends would add a pong to the buffer.
        self.transport.pause_reading()

    def resume_writing(self) -> None:
        super().resume_writing()
        if not self.read_paused:
            self.transport.resume_reading()

    def keepalive_timeout(self) -> None:
        super().keepalive_timeout()
        # An ordinary close waits for the buffer to drain.
        self.transport.abort()
