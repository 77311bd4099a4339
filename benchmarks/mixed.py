"""Writes, rank reads and viewers together, at fixed rates."""

import argparse
import asyncio
import itertools
import re
import time

import httpx
import uvloop

from benchmarks import clients, loading
from benchmarks.operations import SUM_BOARD, Operations
from leaderboard_site.running.listening import raise_open_file_limit

LEAD = 10**12
LEADING_SCORE = re.compile(rb'"score":"(\d{13})"')


class Leader:
    """A player far ahead, who gains a point twice a second. Each viewer's delay counts from before the post."""

    def __init__(self, game):
        self.game, self.posted, self.delays = game, {}, []

    def heard(self, frame):
        if (found := LEADING_SCORE.search(frame, 0, 400)) and (posted := self.posted.get(int(found[1]))):
            self.delays.append(time.monotonic() - posted)

    async def play(self):
        async with httpx.AsyncClient(headers=self.game.client.headers, trust_env=False) as client:
            for total in itertools.count(LEAD + 1):
                self.posted[total] = time.monotonic()
                result = {"player": "leader", "score": 1, "match": str(total)}
                (await client.post(f"{self.game.site.url}/api/v1/boards/mixed/scores", json=result)).raise_for_status()
                await asyncio.sleep(0.5)


async def run(game, board, options):
    site, leader = game.site, Leader(game)
    await clients.open_viewers(site.port, "/ws/boards/mixed/", options.viewers, leader.heard)
    writes, ranks = (clients.Paced(site.port, requests, options.rate) for requests in (board.write(), board.rank()))
    processes, memory = site.children(), []
    async with asyncio.TaskGroup() as tasks:
        playing, *_ = map(tasks.create_task, (leader.play(), writes.run(), ranks.run()))
        for _ in range(5):
            await asyncio.sleep(options.seconds / 5)
            memory.append(round(await asyncio.to_thread(clients.megabytes, processes)))
        playing.cancel()
        writes.stopped = ranks.stopped = True
    delays = [1000 * clients.percentile(leader.delays, share) for share in (0.5, 0.99)]
    print(f"writes: {writes}\nranks: {ranks}")
    print("post to viewer: {:,} frames, median {:.0f} ms, p99 {:.0f} ms".format(len(leader.delays), *delays))
    print(f"memory of the web workers and the background worker, at each fifth: {memory} MB", flush=True)


def main(options):
    raise_open_file_limit()
    with loading.running_site() as site:
        game = loading.Game(site, "mixed")
        game.add_players(options.players)
        game.add_board("mixed", options.players, **SUM_BOARD)
        first = {"player": "leader", "score": LEAD, "match": "first"}
        game.client.post("/api/v1/boards/mixed/scores", json=first).raise_for_status()
        uvloop.run(run(game, Operations(game, "mixed", options.players), options))
        started = time.monotonic()
        print(f"verify: {site.manage('verify').stdout.strip()} ({time.monotonic() - started:.0f} s)")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--players", type=int, default=1_000_000)
    parser.add_argument("--seconds", type=int, default=300)
    parser.add_argument("--rate", type=int, default=2_000, help="Writes a second, and as many rank reads.")
    parser.add_argument("--viewers", type=int, default=1_000)
    main(parser.parse_args())
