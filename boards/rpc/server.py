"""The gRPC server: admits each caller as the JSON API does, and turns refusals into status codes."""

import asyncio
import logging
import signal
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import partial
from time import perf_counter
from typing import Any, NamedTuple

import grpc
from google.protobuf.message import DecodeError
from grpc.aio import ServicerContext

from boards import lifespan, metrics, throttle
from boards.api.problems import Fault
from boards.api.reading import read_fields
from boards.live import hub
from boards.live.consumer import SocketQuery
from boards.live.feeds import Subject, Watcher
from boards.rpc import leaderboard_pb2 as pb
from boards.rpc import messages
from boards.rpc.calls import CALLS
from boards.rules import limits
from boards.rules.errors import Refusal, Unavailable
from boards.standings import access

log = logging.getLogger(__name__)

SERVICE = pb.DESCRIPTOR.services_by_name["Leaderboard"]
FORM = messages.FrameForm()
DRAIN_SECONDS = 10
OPEN_CALLS = limits.SOCKETS + limits.QUEUED_RESULTS
OPTIONS = [
    ("grpc.max_receive_message_length", limits.BODY_BYTES),
    # Otherwise a second site could bind the same port, and take a share of the calls.
    ("grpc.so_reuseport", 0),
    # Finds the watchers that vanished without closing their connection.
    ("grpc.keepalive_time_ms", 60_000),
]

_watchers: set[Watcher[bytes]] = set()


class Caller(NamedTuple):
    credential: str | None
    address: str


async def serve(host: str, port: int) -> None:
    """Until SIGINT or SIGTERM."""
    handlers = {name: grpc.unary_unary_rpc_method_handler(partial(_answer, name)) for name in CALLS}
    handlers["Watch"] = grpc.unary_stream_rpc_method_handler(_watch)
    service = grpc.method_handlers_generic_handler(SERVICE.full_name, handlers)
    server = grpc.aio.server(handlers=[service], options=OPTIONS, maximum_concurrent_rpcs=OPEN_CALLS)
    try:
        server.add_insecure_port(f"[{host}]:{port}" if ":" in host else f"{host}:{port}")
    except RuntimeError:
        raise Unavailable(
            f"gRPC cannot listen on {host}:{port}. Try another LEADERBOARD_GRPC_PORT or LEADERBOARD_GRPC_HOST."
        ) from None
    stop = asyncio.Event()
    for number in (signal.SIGINT, signal.SIGTERM):
        asyncio.get_running_loop().add_signal_handler(number, stop.set)
    await lifespan.start()
    await server.start()
    await stop.wait()
    for watcher in _watchers:
        watcher.wake(Unavailable("the server is stopping; call again"))
    await server.stop(DRAIN_SECONDS)
    await lifespan.stop()


async def _answer(method: str, body: bytes, context: ServicerContext) -> bytes:
    async with _refusals_as_statuses(method, context):
        viewer = await throttle.admit(*_caller(context))
        return await CALLS[method](viewer, _request(method, body))


async def _watch(body: bytes, context: ServicerContext) -> None:
    async with _refusals_as_statuses("Watch", context):
        request = _request("Watch", body)
        query = read_fields(SocketQuery, messages.given(request))
        subject = Subject(FORM, request.board, query.period, query.segment, query.limit, query.live)
        async with hub.watching(subject, *_caller(context)) as watcher:
            _watchers.add(watcher)
            try:
                async for frame in watcher:
                    await context.write(frame)
            finally:
                _watchers.remove(watcher)


def _request(method: str, body: bytes) -> Any:
    kind = SERVICE.methods_by_name[method].input_type.name
    try:
        return getattr(pb, kind).FromString(body)
    except DecodeError:
        raise Refusal(f"the request must be a {kind} of leaderboard.proto") from None


def _caller(context: ServicerContext) -> Caller:
    header = next((value for name, value in context.invocation_metadata() if name == "authorization"), None)
    return Caller(access.bearer(header), address=context.peer().rpartition(":")[0])


@asynccontextmanager
async def _refusals_as_statuses(method: str, context: ServicerContext) -> AsyncIterator[None]:
    started, refusal = perf_counter(), None
    try:
        yield
    except Refusal as error:
        refusal = error
    except Exception:
        # gRPC would send the caller the exception's own text.
        log.exception("The gRPC call %s failed", method)
        refusal = Fault("the server failed; its log has the cause")
    if method in CALLS:
        metrics.observe_request(f"grpc/{method}", refusal.status if refusal else 200, perf_counter() - started)
    if refusal:
        await context.abort(messages.code(refusal.status), str(refusal))
