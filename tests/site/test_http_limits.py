import asyncio

import pytest
import uvicorn
from uvicorn.server import ServerState

from leaderboard_site.running.http import HEAD_BYTES, BoundedProtocol

SILENT_SECONDS = 0.3


async def slow_app(scope, receive, send):
    while (await receive()).get("more_body"):
        pass
    await asyncio.sleep(2 * SILENT_SECONDS)
    await send({"type": "http.response.start", "status": 204})
    await send({"type": "http.response.body"})


def answer_to(*pieces):
    """All that the server sends before it closes the connection."""

    async def talk():
        config = uvicorn.Config(slow_app, timeout_keep_alive=SILENT_SECONDS, ws="none", log_config=None)
        loop = asyncio.get_running_loop()
        async with await loop.create_server(lambda: BoundedProtocol(config, ServerState(), {}), "127.0.0.1") as server:
            reader, writer = await asyncio.open_connection(*server.sockets[0].getsockname())
            for piece in pieces:
                writer.write(piece)
                await asyncio.sleep(0.02)
            try:
                return await asyncio.wait_for(reader.read(), 10)
            finally:
                writer.close()

    return asyncio.run(talk())


@pytest.mark.parametrize("sent", [b"", b"GET / HT", b"POST / HTTP/1.1\r\nContent-Length: 5\r\n\r\n"])
def test_a_client_that_falls_silent_is_dropped(sent):
    assert answer_to(sent) == b""


def test_a_slow_answer_to_a_large_request_in_pieces_is_not_cut_off():
    head = b"Length: %d\r\n\r\n" % (2 * HEAD_BYTES)
    assert answer_to(b"POST / HTTP/1.1\r\nContent-", head + b"x" * HEAD_BYTES, b"x" * HEAD_BYTES).startswith(
        b"HTTP/1.1 204"
    )


def test_endless_headers_are_refused():
    assert b"65,536 bytes" in answer_to(b"GET / HTTP/1.1\r\nX-Long: ", b"x" * (HEAD_BYTES + 1))
