"""The reads of Postgres that anyone can ask for. They have threads of their own, so a crowd cannot hold up writes."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Any, cast

from boards.batching import Batcher
from boards.models import sql

AT_ONCE = 2
WAITING = 200

_threads = ThreadPoolExecutor(AT_ONCE, "lookups")


async def _run(_: None, calls: list[Callable[[], Any]]) -> list[Any]:
    return await asyncio.gather(*(sql.in_thread(call, threads=_threads) for call in calls), return_exceptions=True)


_queue: Batcher[None, Callable[[], Any], Any] = Batcher(_run, most=AT_ONCE, backlog=WAITING)


async def look_up[T, *Args](function: Callable[[*Args], T], *args: *Args) -> T:
    return cast(T, await _queue(None, partial(function, *args)))
