"""Lets synchronous code (console, commands, the worker) call the async read functions."""

import asyncio
from collections.abc import Coroutine
from concurrent.futures import Future
from functools import cache
from threading import Thread
from typing import Any


@cache
def _loop() -> asyncio.AbstractEventLoop:
    # One long-lived loop, because a Redis client is tied to the loop that made it.
    loop = asyncio.new_event_loop()
    Thread(target=loop.run_forever, name="reads", daemon=True).start()
    return loop


def start[T](work: Coroutine[Any, Any, T]) -> Future[T]:
    return asyncio.run_coroutine_threadsafe(work, _loop())


def wait[T](work: Coroutine[Any, Any, T]) -> T:
    return start(work).result()
