"""The main table: each operation, ours and Nakama's in turn. docs/performance.md gives the method."""

import argparse
import random
import statistics
from contextlib import nullcontext
from functools import partial

from benchmarks import clients, loading, stock, wrk
from benchmarks.nakama import SETTINGS, Nakama
from benchmarks.operations import SUM_BOARD, Operations, redis_bytes


def parse():
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("--players", type=int, default=1_000_000)
    parser.add_argument("--seconds", type=int, default=5, help="Length of one run.")
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--only", default="", help="Run only the rows whose name holds this.")
    parser.add_argument("--data", help="Keep the loaded site in this directory, for the next run.")
    help = "A running Nakama whose sessions last an hour: its URL, its Postgres, and a command that restarts it."
    parser.add_argument("--nakama", nargs=3, metavar=("URL", "DATABASE_URL", "RESTART"), help=help)
    return parser.parse_args()


class Table:
    def __init__(self, options, site, nakama):
        self.options, self.site, self.nakama = options, site, nakama
        self._theirs = {}

    def row(self, name, requests, connections, theirs=None, *, writes=None, each=1, beside=nullcontext):
        """`theirs` is Nakama's operation and connections. `writes` counts the results that are stored."""
        if self.options.only not in name:
            return None
        ours, peer = [], self._theirs.setdefault(theirs, [])
        for run in range(self.options.runs + 1):
            # The first run only warms both up.
            seconds = self.options.seconds if run else 1
            before = writes() if writes else 0
            with beside():
                ours.append(wrk.run(self.site.url, requests, connections, seconds))
            assert not writes or writes() - before >= ours[-1].requests * each, "some results were not stored"
            if self.nakama and theirs and len(peer) <= run:
                peer.append(wrk.run(self.nakama.url, self.nakama.requests(theirs[0]), theirs[1], seconds))
        mine = wrk.median(ours[1:])
        mine = mine._replace(rate=mine.rate * each)
        versus = f" | Nakama {wrk.median(peer[1:])} | {mine.rate / wrk.median(peer[1:]).rate:.2f}×" if peer else ""
        print(f"{name:<38}{mine}{versus}", flush=True)
        return mine


def main(options):
    with loading.running_site(options.data) as site:
        game, players = loading.Game(site, "benchmark"), options.players
        game.add_players(players)
        game.add_board("default", players)
        without = redis_bytes(site)
        game.add_board("sum", players, **SUM_BOARD)
        grown = redis_bytes(site) - without
        total, default = Operations(game, "sum", players), Operations(game, "default", players)
        nakama = Nakama(*options.nakama) if options.nakama else None
        if nakama:
            assert nakama.sql(SETTINGS) == game.sql(SETTINGS), "the two Postgres servers differ in settings"
            nakama.load(players, total.chosen)
            nakama.rebuild(players)
        print(f"{players:,} players; Postgres has {dict(game.sql(SETTINGS))}")
        if grown > 50 * players:  # A board that was kept from an earlier run adds nothing.
            print(f"{'memory of one ranking':<38}{grown / players:>8.0f} bytes an entry")
        rank = requests(Table(options, site, nakama), total, default)
        if options.only in "index rebuilt":
            rebuilds(options, total, nakama)
        if rank:
            with stock.running(site.redis_url, 2) as port:
                run = partial(wrk.run, f"http://127.0.0.1:{port}", [wrk.request("/rank?player=p1")], 64)
                baseline = wrk.median([run(options.seconds) for _ in range(options.runs)])
            print(f"{'stock Django view, one Redis call':<38}{baseline} | our rank is {rank.rate / baseline.rate:.1f}×")
        for checked in filter(None, (total, nakama)):
            checked.check()
        print("Ranks agree with the stored history.")


def requests(table, total, default):
    def writing():
        return clients.in_background(clients.Paced(table.site.port, total.write(), 500))

    rank = table.row("rank", total.rank(), 64, ("rank", 64))
    table.row("rank ± 5", total.around(), 64, ("around", 64))
    table.row("top 100, during 500 writes/s", total.top(), 64, ("top", 64), beside=writing)
    table.row("board page, during 500 writes/s", total.page(), 64, ("top", 64), beside=writing)
    table.row("the page's “my rank” card", total.my_rank(), 64, ("around", 64))
    table.row("write, 256 connections", total.write(), 256, ("write", 256), writes=total.stored)
    table.row("write, 64 connections", total.write(), 64, ("write", 64), writes=total.stored)
    # Each pass through the list plays the same players at other scores, so some are new bests.
    varied = [one for _ in range(10) for one in default.write(lambda n: random.randrange(1_000_000))]
    table.row("write, default board, 256 connections", varied, 256, ("write", 256), writes=default.stored)
    table.row("results by batch", total.batch(), 4, ("write", 256), writes=total.stored, each=1_000)
    return rank


def rebuilds(options, total, nakama):
    ours = statistics.median(total.rebuild() for _ in range(options.runs))
    versus = ""
    if nakama:
        theirs = options.players / statistics.median(nakama.rebuild(options.players) for _ in range(options.runs))
        versus = f" | Nakama {theirs:,.0f}/s | {ours / theirs:.2f}×"
    print(f"{'index rebuilt, entries':<38}{ours:>8,.0f}/s{versus}", flush=True)


if __name__ == "__main__":
    main(parse())
