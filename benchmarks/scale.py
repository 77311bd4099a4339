"""One big board: reads at every depth, ranks during writes, and how long a rebuild or a delete holds Redis up."""

import argparse
import random
import statistics
import time
from contextlib import contextmanager
from heapq import nlargest
from itertools import batched
from operator import itemgetter

import redis

from benchmarks import clients, loading, wrk
from benchmarks.operations import SUM_BOARD, Operations, redis_bytes
from boards.mirror import scripts
from tests.harness.site import wait_for

# Names make the load three times as slow, and matter only to search.
MOST_NAMED = 10_000_000
SCRIPTS = {one.sha: f"{name.lower()}.lua" for name, one in vars(scripts).items() if isinstance(one, scripts.Script)}


def load(site, players):
    game = loading.Game(site, "scale")
    game.add_players(players, names=players <= MOST_NAMED)
    game.add_board("big", players, **SUM_BOARD)
    return game


def one_by_one(game, name, path, queries):
    times = []
    for query in queries:
        started = time.perf_counter()
        game.client.get(path, params=query).raise_for_status()
        times.append(1000 * (time.perf_counter() - started))
    print(f"{name:<34}median {statistics.median(times):6.1f} ms  longest {max(times):6.1f} ms", flush=True)


def reads(game, board, players):
    for name in ("rank", "around", "top"):
        print(f"{name:<34}{wrk.run(game.site.url, getattr(board, name)(), 64, 6)}", flush=True)
    # Each offset is new, so that no page is remembered.
    for name, start in (("first pages", 0), ("last pages", players - 200)):
        one_by_one(game, name, f"{board.path}/top", [{"offset": start + n} for n in range(100)])
    friends = [loading.player(n) for n in board.chosen[:5_000]]
    game.client.put("/api/v1/players/p1", json={"friends": friends}).raise_for_status()
    one_by_one(game, "5,000 friends", f"{board.path}/friends", [{"player": "p1"}] * 10)
    if players <= MOST_NAMED:
        names = [loading.name(n) for n in board.chosen[:30]]
        terms = [term for name in names for term in (name, name[:2], *name.split())]
        one_by_one(game, "search", "/b/big/search/", [{"q": term} for term in terms])


def ranks_during_writes(site, board, seconds):
    writes, ranks = (clients.Paced(site.port, requests, 2_000) for requests in (board.write(), board.rank()))
    with clients.in_background(writes, ranks):
        time.sleep(seconds)
    print(f"{'2,000 writes a second':<34}{writes}\n{'beside them, 2,000 ranks a second':<34}{ranks}", flush=True)
    # A player's first write may have to wait for the disk, so the start of the run differs from the rest.
    tails = (clients.percentile(some, 0.99) for some in batched(writes.latencies, 20_000, strict=False))
    print(f"{'p99 of each 20,000 writes, ms':<34}{', '.join(f'{1000 * tail:.0f}' for tail in tails)}", flush=True)


@contextmanager
def watching_redis(site, name):
    """Redis's own log of slow commands, which also counts any time that it was not scheduled."""
    with redis.from_url(site.redis_url) as client:
        client.config_set("slowlog-log-slower-than", 5_000, "slowlog-max-len", 100_000)
        client.slowlog_reset()
        client.slowlog_reset()  # Freeing a long log is slow enough to be logged itself.
        started = time.monotonic()
        yield
        print(f"{name:<34}{time.monotonic() - started:.0f} s; the longest commands of 5 ms or more:")
        for entry in nlargest(5, client.slowlog_get(100_000), key=itemgetter("duration")):
            verb, _, rest = entry["command"].decode(errors="replace").partition(" ")
            print(f"{entry['duration'] / 1000:>38.0f} ms  {SCRIPTS.get(rest[:40], verb)}", flush=True)


def measure(game, players, seconds=60):
    site, board = game.site, Operations(game, "big", players)
    [(stored,)] = game.sql("SELECT pg_database_size(current_database())")
    memory = redis_bytes(site)
    print(f"{players:,} players: Redis holds {memory / 1e9:.2f} GB, Postgres {stored / 1e9:.1f} GB", flush=True)
    for n in random.sample(board.chosen, 100):
        me = game.get("/boards/big/rank", player=loading.player(n))["me"]
        assert game.get("/boards/big/top", offset=me["rank"] - 1, limit=1)["rows"] == [me]
    reads(game, board, players)
    ranks_during_writes(site, board, seconds)
    with watching_redis(site, "rebuild"):
        board.rebuild()
        redis_bytes(site)
    with watching_redis(site, "delete"):
        game.client.delete(board.path).raise_for_status()
        wait_for(lambda: redis_bytes(site) < memory - 100 * players, 600, "Redis to free the board")
    print(f"{'the ranking took':<34}{(memory - redis_bytes(site)) / players:.0f} bytes an entry")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--players", type=int, default=10_000_000)
    parser.add_argument("--data", help="A directory on a disk with room: about 600 bytes a player.")
    options = parser.parse_args()
    with loading.running_site(options.data) as running:
        measure(load(running, options.players), options.players)
