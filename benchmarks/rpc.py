"""Calls a second over gRPC, from one Python client process that shares the machine with the site."""

import argparse
import asyncio
import itertools
import random
import tempfile
import time

import grpc
import uvloop

from benchmarks import loading
from benchmarks.clients import percentile
from tests.rpc.client import DIRECT, RpcSite, bearer

BATCH = 1_000


async def measure(name, call, callers, seconds):
    """`call` returns how many results or reads it stands for."""
    latencies, done, started = [], [], time.monotonic()

    async def keep_calling():
        while (sent := time.monotonic()) < started + seconds:
            done.append(await call())
            latencies.append(1000 * (time.monotonic() - sent))

    await asyncio.gather(*(keep_calling() for _ in range(callers)))
    rate, median, slow = sum(done) / (time.monotonic() - started), *(percentile(latencies, p) for p in (0.5, 0.99))
    print(f"{name:<32}{rate:>9,.0f} a second, median {median:.1f} ms, p99 {slow:.1f} ms ({callers} callers)")


async def run(site, game, options):
    (messages, services), key = site.compile_client(), bearer(game.key)
    matches, posted = itertools.count(), {}

    def anyone():
        return random.randint(1, options.players)

    def result():
        n, points = anyone(), random.randint(1, 1000)
        posted[n] = posted.get(n, 0) + points
        return messages.Result(player=loading.player(n), score=str(points), match=f"m{next(matches)}")

    async def submit():
        receipt = await stub.Submit(messages.SubmitRequest(board="arena", result=result()), metadata=key)
        assert receipt.standings[0].rank
        return 1

    async def batch():
        request = messages.SubmitBatchRequest(board="arena", scores=[result() for _ in range(BATCH)])
        reply = await stub.SubmitBatch(request, metadata=key)
        return sum(outcome.HasField("receipt") for outcome in reply.results)

    async def top():
        reply = await stub.Top(messages.TopRequest(board="arena"), metadata=key)
        assert (len(reply.rows), reply.total) == (min(100, options.players), options.players)
        return 1

    async def rank(n=None):
        n = n or anyone()
        reply = await stub.Rank(messages.RankRequest(board="arena", player=loading.player(n)), metadata=key)
        assert int(reply.me.score) == loading.score(n) + posted.get(n, 0)
        return 1

    async with grpc.aio.insecure_channel(site.target, DIRECT) as channel:
        stub = services.LeaderboardStub(channel)
        await measure("submit", submit, options.callers, options.seconds)
        await measure(f"results in batches of {BATCH:,}", batch, 2, options.seconds)
        await measure("top 100", top, options.callers, options.seconds)
        await measure("rank", rank, options.callers, options.seconds)
        await asyncio.gather(*map(rank, itertools.islice(posted, 1_000)))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--players", type=int, default=100_000)
    parser.add_argument("--callers", type=int, default=64)
    parser.add_argument("--seconds", type=float, default=10)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as directory, RpcSite(directory) as site:
        game = loading.Game(site, "rpc")
        game.add_players(options.players)
        game.add_board("arena", options.players, keep="sum", schedules=["all-time"])
        print(f"{options.players:,} players on an all-time sum board")
        uvloop.run(run(site, game, options))


if __name__ == "__main__":
    main()
