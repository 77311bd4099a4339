"""Sends an export over HTTP. Each has a thread and a Postgres connection, so only a few run at once."""

import asyncio
import time
from collections.abc import AsyncIterator, Iterator
from concurrent.futures import Future
from contextlib import ExitStack, closing, contextmanager, suppress
from queue import Full, Queue, ShutDown
from threading import BoundedSemaphore, Thread
from typing import Any

from django.db import connection
from django.http import StreamingHttpResponse
from django.utils.http import content_disposition_header

from boards.files import exports, limits
from boards.files.exports import Format
from boards.files.writing.sheet import Sheet
from boards.models import sql
from boards.rules.errors import Unavailable

BUSY = "too many exports are running; try again in a moment"


class _Lane:
    """Organisers and the public each have one, so that strangers cannot keep an organiser waiting."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.threads = BoundedSemaphore(limits.EXPORTS + limits.WAITING_EXPORTS)
        self._connections = BoundedSemaphore(limits.EXPORTS)

    @contextmanager
    def turn(self) -> Iterator[None]:
        """The semaphore bounds this process's connections, and the locks in Postgres the whole site's exports."""
        deadline = time.monotonic() + limits.EXPORT_WAIT_SECONDS
        if not self._connections.acquire(timeout=limits.EXPORT_WAIT_SECONDS):
            raise Unavailable(BUSY)
        with ExitStack() as held:
            held.callback(self._connections.release)
            held.callback(connection.close)
            held.enter_context(sql.connected())
            while True:
                for slot in range(limits.EXPORTS):
                    with sql.exclusive(self.name, slot) as mine:
                        if mine:
                            yield
                            return
                if time.monotonic() > deadline:
                    raise Unavailable(BUSY)
                time.sleep(0.1)


LANES = {True: _Lane("organisers' exports"), False: _Lane("public exports")}


class _Download:
    def __init__(self, sheet: Sheet[Any], format: Format, lane: _Lane) -> None:
        self._sheet, self._format, self._lane = sheet, format, lane
        self._pieces: Queue[bytes] = Queue(4)
        self._whole = False
        self.began: Future[None] = Future()
        self.began.set_running_or_notify_cancel()

    def produce(self) -> None:
        deadline = time.monotonic() + limits.EXPORT_SECONDS
        try:
            written = exports.write(self._sheet, self._format)
            with self._lane.turn(), closing(written) as pieces, suppress(Full, ShutDown):
                for piece in pieces:
                    if not self.began.done():
                        self.began.set_result(None)
                    if time.monotonic() > deadline:
                        return
                    self._pieces.put(piece, timeout=limits.EXPORT_STALL_SECONDS)
                self._whole = True
        except Exception as error:
            if self.began.done():
                raise
            self.began.set_exception(error)
        finally:
            self._pieces.shutdown()
            self._lane.threads.release()

    async def __aiter__(self) -> AsyncIterator[bytes]:
        with suppress(ShutDown):
            while True:
                yield await asyncio.to_thread(self._pieces.get)
        if not self._whole:
            # The connection is then dropped, so the reader cannot take a part for the whole.
            raise Unavailable("an export was cut short")

    def close(self) -> None:
        self._pieces.shutdown(immediate=True)


async def respond(sheet: Sheet[Any], format: Format, organiser: bool) -> StreamingHttpResponse:
    lane = LANES[organiser]
    if not lane.threads.acquire(blocking=False):
        raise Unavailable(BUSY)
    download = _Download(sheet, format, lane)
    Thread(target=download.produce, name="export", daemon=True).start()
    await asyncio.wrap_future(download.began)
    headers = {"Content-Disposition": content_disposition_header(True, f"{sheet.name}.{format}")}
    return StreamingHttpResponse(download, exports.WRITERS[format].media_type, headers=headers)
