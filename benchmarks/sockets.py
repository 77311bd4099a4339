"""One change to many sockets of one process, beside stock Channels sending a frame of the same size."""

import argparse
import asyncio
import itertools
import statistics
import time

import httpx
import uvloop

from benchmarks import clients, loading, stock
from leaderboard_site.running.listening import raise_open_file_limit


class Audience:
    def __init__(self):
        self.count, self.last, self.frame = 0, 0.0, b""

    def heard(self, frame):
        self.count, self.last, self.frame = self.count + 1, time.monotonic(), frame

    async def until(self, count):
        async with asyncio.timeout(120):
            while self.count < count:
                await asyncio.sleep(0.02)

    async def seconds_to_hear(self, sockets, change):
        """From sending the request that makes the change until the last socket has it."""
        times = []
        for _ in range(5):
            await asyncio.sleep(1)
            wanted, started = self.count + sockets, time.monotonic()
            (await change()).raise_for_status()
            await self.until(wanted)
            times.append(self.last - started)
        return statistics.median(times)


async def ours(game, sockets):
    audience, scores, site = Audience(), itertools.count(2_000_000), game.site
    viewers = await clients.open_viewers(site.port, "/ws/boards/live/", sockets, audience.heard)
    await audience.until(sockets)
    async with httpx.AsyncClient(headers=game.client.headers, trust_env=False, timeout=60) as client:

        def post(player):
            return client.post(f"{site.url}/api/v1/boards/live/scores", json={"player": player, "score": next(scores)})

        whole = await audience.seconds_to_hear(sockets, lambda: post(f"new-{next(scores)}"))
        print(f"a new leader moves all 100 rows ({len(audience.frame):,} bytes): {whole:.2f} s")
        leader = game.get("/boards/live/top", limit=1)["rows"][0]["player"]
        one = await audience.seconds_to_hear(sockets, lambda: post(leader))
        assert leader.encode() in audience.frame
        print(f"one row changes ({len(audience.frame):,} bytes): {one:.2f} s")
    print(f"the web process holds {clients.megabytes(site.children('running.web')):.0f} MB")
    for viewer in viewers:
        viewer.transport.abort()
    return one, audience.frame


async def theirs(port, sockets, frame):
    audience = Audience()
    viewers = await clients.open_viewers(port, "/", sockets, audience.heard)
    async with httpx.AsyncClient(base_url=f"http://127.0.0.1:{port}", trust_env=False, timeout=60) as client:
        seconds = await audience.seconds_to_hear(sockets, lambda: client.post("/broadcast", content=frame))
    for viewer in viewers:
        viewer.transport.abort()
    return seconds


def main(options):
    raise_open_file_limit()
    with loading.running_site(workers=1) as site:
        game = loading.Game(site, "sockets")
        game.add_players(1_000)
        game.add_board("live", 1_000)
        print(f"{options.sockets:,} sockets, one process")
        seconds, frame = uvloop.run(ours(game, options.sockets))
        if not options.alone:
            with stock.running(site.redis_url, 1) as port:
                baseline = uvloop.run(theirs(port, options.sockets, frame))
            print(f"stock group_send: {baseline:.2f} s, so ours is {baseline / seconds:.1f}× as fast")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sockets", type=int, default=10_000)
    parser.add_argument("--alone", action="store_true", help="Skip stock Channels.")
    main(parser.parse_args())
