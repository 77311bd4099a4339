"""Calls that arrive while one is under way share the next. There is no timer, so a lone call waits for nothing."""

import asyncio
from collections import deque
from collections.abc import Awaitable, Callable, Hashable, Sequence
from typing import Any

from boards.rules.errors import Unavailable

type Waiting[Item, Answer] = deque[tuple[Item, int, asyncio.Future[Answer]]]


class Batch[Item](list[Item]):
    def __init__(self, queue: Waiting[Item, Any], most: int) -> None:
        self.futures: list[asyncio.Future[Any]] = []
        self.weight, self._queue, self._most = 0, queue, most
        self.top_up()

    def top_up(self) -> None:
        """Take in those who have arrived since. Any thread may call it, before the batch's work begins."""
        while self._queue and self.weight < self._most:
            item, weight, future = self._queue.popleft()
            self.append(item)
            self.futures.append(future)
            self.weight += weight


class Batcher[Key: Hashable, Item, Answer]:
    """`run` answers a list of items in order; an exception in its list goes to that item's caller alone.

    A batch starts after all of its callers have arrived, so nobody gets an answer older than their call.
    """

    def __init__(
        self,
        run: Callable[[Key, Batch[Item]], Awaitable[Sequence[Answer | Exception]]],
        *,
        most: int,
        backlog: int = 20_000,
    ) -> None:
        self._run, self._most, self._backlog = run, most, backlog
        self._queues: dict[tuple[asyncio.AbstractEventLoop, Key], Waiting[Item, Answer]] = {}
        self._tasks: set[asyncio.Task[None]] = set()
        self._waiting = 0

    def __call__(self, key: Key, item: Item, weight: int = 1) -> asyncio.Future[Answer]:
        if self._waiting + weight > self._backlog:
            raise Unavailable("the server is overloaded; try again in a moment")
        loop = asyncio.get_running_loop()
        queue = self._queues.get((loop, key))
        if queue is None:
            queue = self._queues[loop, key] = deque()
            task = loop.create_task(self._serve(loop, key, queue))
            self._tasks.add(task)
            task.add_done_callback(self._tasks.discard)
        answer: asyncio.Future[Answer] = loop.create_future()
        queue.append((item, weight, answer))
        self._waiting += weight
        return answer

    async def drain(self) -> None:
        loop = asyncio.get_running_loop()
        while tasks := [task for task in self._tasks if task.get_loop() is loop and not task.done()]:
            await asyncio.wait(tasks)

    async def _serve(self, loop: asyncio.AbstractEventLoop, key: Key, queue: Waiting[Item, Answer]) -> None:
        try:
            while queue:
                batch = Batch(queue, self._most)
                try:
                    answers = await self._run(key, batch)
                except Exception as error:
                    answers = [error] * len(batch)
                self._waiting -= batch.weight
                for future, answer in zip(batch.futures, answers, strict=True):
                    if future.done():
                        continue
                    if isinstance(answer, Exception):
                        future.set_exception(answer)
                    else:
                        future.set_result(answer)
        finally:
            del self._queues[loop, key]


def shared[Key: Hashable, Answer](run: Callable[[Key], Awaitable[Answer]]) -> Callable[[Key], asyncio.Future[Answer]]:
    """Concurrent calls with the same argument get one answer between them."""

    async def run_once(key: Key, callers: list[None]) -> list[Answer]:
        return [await run(key)] * len(callers)

    batcher: Batcher[Key, None, Answer] = Batcher(run_once, most=100_000, backlog=100_000)
    return lambda key: batcher(key, None)
