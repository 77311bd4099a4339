"""Light clients for what wrk cannot do: requests at a fixed rate, and many sockets."""

import asyncio
import itertools
import secrets
import subprocess
import threading
import time
from collections import Counter, deque
from contextlib import contextmanager

import httptools
import uvloop

from benchmarks.wrk import UNIQUE


def percentile(values, share):
    return sorted(values)[min(len(values) - 1, int(len(values) * share))]


def megabytes(pids):
    table = subprocess.check_output(["ps", "-o", "rss=", "-p", ",".join(map(str, pids))], text=True)
    return sum(map(int, table.split())) / 1024


class Paced:
    """Latency counts from when a request was due, so a stall shows in every request that it delays."""

    def __init__(self, port, requests, rate, connections=64):
        self.port, self.rate, self.connections = port, rate, connections
        self.requests = itertools.cycle([text.encode() for text in requests])
        self.unique = itertools.count(secrets.randbelow(9 * 10**11))
        self.latencies, self.statuses = [], Counter()
        self.idle, self.due, self.stopped = deque(), deque(), False

    async def run(self):
        loop = asyncio.get_running_loop()
        links = [
            await loop.create_connection(lambda: _Link(self), "127.0.0.1", self.port) for _ in range(self.connections)
        ]
        started, sent = time.monotonic(), 0
        while not self.stopped:
            while (due := started + sent / self.rate) <= time.monotonic():
                self.due.append(due)
                sent += 1
            self.dispatch()
            await asyncio.sleep(0.002)
        async with asyncio.timeout(60):
            while len(self.latencies) < sent:
                await asyncio.sleep(0.01)
        for transport, _ in links:
            transport.close()
        assert set(self.statuses) == {200}, self.statuses

    def dispatch(self):
        while self.due and self.idle:
            link = self.idle.popleft()
            link.due = self.due.popleft()
            link.transport.write(next(self.requests).replace(UNIQUE.encode(), b"%012d" % next(self.unique)))

    def __str__(self):
        figures = (1000 * percentile(self.latencies, share) for share in (0.5, 0.99, 1))
        return "{:,} requests, median {:.1f} ms, p99 {:.1f} ms, longest {:.0f} ms".format(len(self.latencies), *figures)


class _Link(asyncio.Protocol):
    def __init__(self, pool):
        self.pool, self.parser = pool, httptools.HttpResponseParser(self)
        self.data_received = self.parser.feed_data

    def connection_made(self, transport):
        self.transport = transport
        self.pool.idle.append(self)

    def on_message_complete(self):
        self.pool.latencies.append(time.monotonic() - self.due)
        self.pool.statuses[self.parser.get_status_code()] += 1
        self.pool.idle.append(self)
        self.pool.dispatch()


@contextmanager
def in_background(*loads):
    async def run_all():
        await asyncio.gather(*(load.run() for load in loads))
        finished.set()

    finished, thread = threading.Event(), threading.Thread(target=lambda: uvloop.run(run_all()))
    thread.start()
    try:
        yield
    finally:
        for load in loads:
            load.stopped = True
        thread.join()
    assert finished.is_set(), "the background load failed"


class Viewer(asyncio.Protocol):
    """A WebSocket that hands each text frame to `heard`, unparsed."""

    def __init__(self, path, n, heard):
        self.path, self.n, self.heard = path, n, heard
        self.buffer, self.opened = b"", asyncio.get_running_loop().create_future()

    def connection_made(self, transport):
        self.transport = transport
        transport.write(
            f"GET {self.path} HTTP/1.1\r\nHost: 127.0.0.1\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n"
            f"Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\nSec-WebSocket-Version: 13\r\n"
            f"X-Forwarded-For: 198.51.100.{self.n % 250}\r\n\r\n".encode()
        )

    def data_received(self, data):
        data = self.buffer + data
        if not self.opened.done():
            head, _, data = data.partition(b"\r\n\r\n")
            self.opened.set_result(head)
        while len(data) >= 2:
            start = {126: 4, 127: 10}.get(data[1], 2)
            end = start + (int.from_bytes(data[2:start]) if start > 2 else data[1])
            if len(data) < end:
                break
            if data[0] == 0x89:
                self.transport.write(bytes([0x8A, 0x80 | end - start, 0, 0, 0, 0]) + data[start:end])
            elif data[0] == 0x81:
                self.heard(data[start:end])
            data = data[end:]
        self.buffer = data


async def open_viewers(port, path, count, heard):
    async def one(n):
        _, viewer = await asyncio.get_running_loop().create_connection(
            lambda: Viewer(path, n, heard), "127.0.0.1", port
        )
        head = await viewer.opened
        assert b" 101 " in head, head
        return viewer

    groups = itertools.batched(range(count), 100, strict=False)
    return [viewer for group in groups for viewer in await asyncio.gather(*map(one, group))]
