"""One change to many sockets, beside stock Channels sending a frame of the same size."""

import argparse
import asyncio
import itertools
import multiprocessing
import statistics
import time
from contextlib import closing

import httpx
import uvloop

from benchmarks import clients, loading, stock
from leaderboard_site.running.listening import raise_open_file_limit

PER_PROCESS = 10_000
PATIENCE = 120


async def _listen(pipe, port, path, sockets):
    """Reports once all are open, and then each time that every socket has had one more frame."""
    frames = itertools.count(1)

    def heard(frame):
        if next(frames) % sockets == 0:
            pipe.send((time.monotonic(), frame))

    await clients.open_viewers(port, path, sockets, heard)
    pipe.send((time.monotonic(), b""))
    await asyncio.Event().wait()


def listen(*args):
    uvloop.run(_listen(*args))


class Audience:
    """Its sockets are in processes of their own, since one may open only so many files."""

    def __init__(self, port, path, sockets):
        self.listeners, self.frame = {}, b""
        for some in itertools.batched(range(sockets), PER_PROCESS, strict=False):
            ours, theirs = multiprocessing.Pipe()
            self.listeners[ours] = multiprocessing.Process(target=listen, args=(theirs, port, path, len(some)))
            self.listeners[ours].start()

    def close(self):
        for listener in self.listeners.values():
            listener.kill()

    def wait(self):
        """When the last listener made its next report."""
        assert all(pipe.poll(PATIENCE) for pipe in self.listeners), "some sockets heard nothing"
        last, self.frame = max(pipe.recv() for pipe in self.listeners)
        return last

    def seconds_to_hear(self, change):
        """From sending the request that makes the change until the last socket has it."""
        times = []
        for _ in range(5):
            time.sleep(1)
            started = time.monotonic()
            change().raise_for_status()
            times.append(self.wait() - started)
        assert min(times) > 0, "a frame came unasked"
        return statistics.median(times)


def ours(game, sockets):
    scores, site = itertools.count(2_000_000), game.site

    def post(player):
        return game.client.post("/api/v1/boards/live/scores", json={"player": player, "score": next(scores)})

    with closing(Audience(site.port, "/ws/boards/live/", sockets)) as audience:
        audience.wait()
        audience.wait()  # The snapshots.
        whole = audience.seconds_to_hear(lambda: post(f"new-{next(scores)}"))
        print(f"a new leader moves all 100 rows ({len(audience.frame):,} bytes): {whole:.2f} s")
        leader = game.get("/boards/live/top", limit=1)["rows"][0]["player"]
        one = audience.seconds_to_hear(lambda: post(leader))
        assert leader.encode() in audience.frame
        print(f"one row changes ({len(audience.frame):,} bytes): {one:.2f} s")
        print(f"the web processes hold {clients.megabytes(site.children('running.web')):.0f} MB")
        return one, audience.frame


def theirs(port, sockets, frame):
    client = httpx.Client(base_url=f"http://127.0.0.1:{port}", trust_env=False, timeout=60)
    with client, closing(Audience(port, "/", sockets)) as audience:
        audience.wait()
        return audience.seconds_to_hear(lambda: client.post("/broadcast", content=frame))


def main(options):
    raise_open_file_limit()
    with loading.running_site(workers=options.workers) as site:
        game = loading.Game(site, "sockets")
        game.add_players(1_000)
        game.add_board("live", 1_000)
        print(f"{options.sockets:,} sockets; web processes: {options.workers}")
        seconds, frame = ours(game, options.sockets)
        if not options.alone:
            with stock.running(site.redis_url, options.workers) as port:
                baseline = theirs(port, options.sockets, frame)
            print(f"stock group_send: {baseline:.2f} s, so ours is {baseline / seconds:.1f}× as fast")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sockets", type=int, default=10_000)
    parser.add_argument("--workers", type=int, default=1, help="Web processes.")
    parser.add_argument("--alone", action="store_true", help="Skip stock Channels.")
    main(parser.parse_args())
