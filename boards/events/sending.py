"""Signs and posts messages to one endpoint. Nothing here touches the database."""

import asyncio
import ssl
import time
from collections.abc import Sequence
from datetime import UTC, datetime
from functools import cache
from http import HTTPStatus
from typing import NamedTuple

import httpcore
import httpx
from standardwebhooks import Webhook as Signer

from boards.events.guard import Guarded
from boards.rules.errors import Refusal

ANSWER_SECONDS = 15
CONNECT_SECONDS = 5
# After this long no further message of a turn is begun, so that what is sent was made only moments ago.
TURN_SECONDS = 3
REPLY_BYTES = 64 * 1024
LONGEST_RETRY_AFTER = 3_600
BROKEN = (httpcore.NetworkError, OSError, UnicodeError)


class Message(NamedTuple):
    id: str
    body: str


class Attempt(NamedTuple):
    """How a post ended. The reply's body is never kept: a webhook must not be a way to read other servers."""

    outcome: str
    status: int | None = None
    retry_after: int = 0

    @property
    def succeeded(self) -> bool:
        return self.status is not None and 200 <= self.status < 300


async def send(url: str, secret: str, messages: Sequence[Message]) -> list[Attempt]:
    """Post them in order, until one fails or the turn is over."""
    attempts: list[Attempt] = []
    deadline = time.monotonic() + TURN_SECONDS
    async with httpcore.AsyncConnectionPool(_tls(), network_backend=Guarded()) as pool:
        for message in messages:
            attempts.append(await _attempt(pool, httpx.URL(url), secret, message))
            if not attempts[-1].succeeded or time.monotonic() > deadline:
                break
    return attempts


@cache
def _tls() -> ssl.SSLContext:
    return httpx.create_ssl_context()


async def _attempt(pool: httpcore.AsyncConnectionPool, url: httpx.URL, secret: str, message: Message) -> Attempt:
    try:
        async with asyncio.timeout(ANSWER_SECONDS):
            return await _post(pool, url, secret, message)
    except Refusal as refusal:
        return Attempt(f"Not sent: the address{str(refusal).removeprefix('url')}")
    except TimeoutError, httpcore.TimeoutException:
        return Attempt("No answer in time")
    except httpcore.ProtocolError:
        return Attempt("The server hung up, or did not answer in HTTP")
    except BROKEN as error:
        return Attempt(f"The connection failed: {error}"[:200].rstrip(": "))


async def _post(pool: httpcore.AsyncConnectionPool, url: httpx.URL, secret: str, message: Message) -> Attempt:
    now = datetime.now(UTC)
    headers: dict[bytes | str, bytes | str] = {
        "Host": url.netloc.decode(),
        "Content-Type": "application/json",
        "User-Agent": "leaderboard-webhooks",
        "webhook-id": message.id,
        "webhook-timestamp": str(int(now.timestamp())),
        "webhook-signature": Signer(secret).sign(message.id, now, message.body),
    }
    target = httpcore.URL(scheme=url.raw_scheme, host=url.raw_host, port=url.port, target=url.raw_path)
    timeout = {"timeout": {"connect": CONNECT_SECONDS}}
    async with pool.stream("POST", target, headers=headers, content=message.body.encode(), extensions=timeout) as reply:
        # A short reply is read to its end, so that the connection can be used again.
        size = 0
        async for chunk in reply.aiter_stream():
            if (size := size + len(chunk)) > REPLY_BYTES:
                break
    wait = httpx.Headers(reply.headers).get("Retry-After", "")
    retry_after = min(int(wait), LONGEST_RETRY_AFTER) if wait.isdecimal() and len(wait) < 10 else 0
    return Attempt(_described(reply.status), reply.status, retry_after)


def _described(status: int) -> str:
    said = f"{status} {HTTPStatus(status).phrase}" if status in HTTPStatus else str(status)
    return f"{said}; redirects are not followed, so give the final address" if 300 <= status < 400 else said
