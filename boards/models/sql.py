"""Prepared SQL on Django's connection, for the paths where the ORM would cost more than the query."""

import asyncio
import logging
import time
import zlib
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from threading import local

import msgspec
from django.db import InterfaceError, OperationalError, connection, transaction

from boards.models import silence
from boards.models.prepared import overlapping as overlapping
from boards.models.prepared import rows as rows
from boards.models.prepared import send as send
from boards.rules.errors import Unavailable

log = logging.getLogger(__name__)

AWAY = (OperationalError, InterfaceError)
THREADS = ThreadPoolExecutor(8, "postgres")
# After this long, a call wonders whether Postgres is still there.
PATIENCE_SECONDS = 0.5
LOG_EVERY_SECONDS = 10
_thread = local()
_logged_at = float("-inf")


class PostgresAway(Unavailable):
    def __init__(self) -> None:
        super().__init__("the database is not available; try again, with the same match id for a result")


def json(value: object) -> str:
    """Many rows as one parameter: far cheaper than psycopg's arrays, and exact for 64-bit integers."""
    return msgspec.json.encode(value).decode()


def integers(values: list[int]) -> str:
    return f"{{{json(values)[1:-1]}}}"


@contextmanager
def snapshot() -> Iterator[None]:
    """Reads inside see one moment of the database."""
    if connection.in_atomic_block:
        yield
        return
    with transaction.atomic():
        rows("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ")
        yield


def lock_class(name: str) -> int:
    return zlib.crc32(name.encode()) >> 1


@contextmanager
def exclusive(name: str, number: int = 0) -> Iterator[bool]:
    """Whether this process now has the named task to itself. Postgres frees it if the process dies."""
    key = lock_class(name), number % 2**31
    [(taken,)] = rows("SELECT pg_try_advisory_lock($1::int, $2::int)", *key)
    try:
        yield taken
    finally:
        if taken:
            with suppress(*AWAY):
                rows("SELECT pg_advisory_unlock($1::int, $2::int)", *key)


@contextmanager
def connected() -> Iterator[None]:
    """Keep this thread's connection alive across calls, and turn an outage into a refusal."""
    try:
        idle = time.monotonic() - getattr(_thread, "used", 0)
        if idle > 0.5 and connection.connection is not None and not connection.is_usable():
            connection.close()
        yield
        _thread.used = time.monotonic()
    except AWAY as error:
        connection.close()
        _report(error)
        raise PostgresAway from error


async def in_thread[T, *Args](function: Callable[[*Args], T], *args: *Args, threads: ThreadPoolExecutor = THREADS) -> T:
    """Call code that uses Postgres from async code. A call that meets a silent server may still finish later."""
    if silence.noticed.is_set():
        raise PostgresAway
    work = asyncio.get_running_loop().run_in_executor(threads, connected()(function), *args)
    try:
        while not (await asyncio.wait([work], timeout=PATIENCE_SECONDS))[0]:
            if silence.noticed.is_set():
                raise PostgresAway
            silence.suspect()
        return work.result()
    finally:
        work.cancel()


def _report(error: Exception) -> None:
    global _logged_at
    if time.monotonic() - _logged_at > LOG_EVERY_SECONDS:
        _logged_at = time.monotonic()
        # Only the first line: the details may quote a player's data.
        cause = str(error).partition("\n")[0]
        log.warning("Postgres failed: %s. Writes get 503 meanwhile; check the server and DATABASE_URL.", cause)
