"""Archiving a big contest while another board of the same game takes results, and reading the archive."""

import argparse
import random
import time
from datetime import UTC, datetime, timedelta

from benchmarks import clients, loading
from benchmarks.operations import SUM_BOARD, Operations
from tests.harness.site import wait_for

BOARD = "/boards/archived"
JOB = """
    SELECT extract(epoch FROM finished_at - created_at)::float FROM boards_job
    WHERE kind = 'archive' AND finished_at IS NOT NULL
"""


def questions(entries, count):
    """For each kind of read, its route and some queries."""
    players = [loading.player(random.randint(1, entries)) for _ in range(count)]
    return {
        "top 100": ("top", [{}] * count),
        "100 rows at any depth": ("top", [{"offset": random.randrange(entries)} for _ in range(count)]),
        "100 rows of a country": (
            "top",
            [{"segment": "country:US", "offset": random.randrange(entries // 6)} for _ in range(count)],
        ),
        "rank": ("rank", [{"player": player} for player in players]),
        "rank ± 5": ("rank", [{"player": player, "around": 5} for player in players]),
    }


def read(game, route, queries):
    """The replies, and how long each took."""
    replies, seconds = [], []
    for query in queries:
        started = time.monotonic()
        replies.append(game.get(f"{BOARD}/{route}", **query))
        seconds.append(time.monotonic() - started)
    return replies, seconds


def standings(reply):
    # Movement is shown for open periods only.
    return reply["total"], [row | {"movement": None} for row in reply["rows"]]


def main(options):
    with loading.running_site() as site:
        game, now = loading.Game(site, "archive"), datetime.now(UTC)
        dates = {"starts_at": now.isoformat(), "ends_at": (now + timedelta(days=7)).isoformat()}
        game.add_players(options.entries)
        game.add_board("archived", options.entries, contest=dates, schedules=[], ties="shared", grace_seconds=0)
        others = min(options.entries, 20_000)
        game.add_board("other", others, **SUM_BOARD)
        other, asked = Operations(game, "other", others), questions(options.entries, options.reads)
        before = {name: read(game, *reads)[0] for name, reads in asked.items()}

        quiet, busy = (clients.Paced(site.port, other.write(), options.rate) for _ in range(2))
        with clients.in_background(quiet):
            time.sleep(5)
        with clients.in_background(busy):
            ended = {"ends_at": datetime.now(UTC).isoformat()}
            game.client.put(f"/api/v1{BOARD}/periods/contest", json=ended).raise_for_status()
            wait_for(lambda: game.get(f"{BOARD}/periods/contest")["final"], 60, "the contest to close")
            [(took,)] = wait_for(lambda: time.sleep(0.5) or game.sql(JOB), 60 + options.entries // 1_000, "the archive")
        print(f"{options.entries:,} entries, with their country's ranks, were archived in {took:.1f} s")
        print(f"{options.rate} writes a second to another board\n  before:    {quiet}\n  meanwhile: {busy}")

        print("Reads of the final period, one at a time")
        for name, reads in asked.items():
            replies, seconds = read(game, *reads)
            assert all(reply["final"] for reply in replies)
            assert list(map(standings, replies)) == list(map(standings, before[name])), f"{name} has changed"
            median, p99 = (1000 * clients.percentile(seconds, share) for share in (0.5, 0.99))
            print(f"  {name:<24}median {median:5.1f} ms  p99 {p99:5.1f} ms")
        assert other.stored() == others + len(quiet.latencies) + len(busy.latencies), "some results were not stored"
        print("The archive reads as the open table did.")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--entries", type=int, default=1_000_000)
    parser.add_argument("--rate", type=int, default=500, help="Writes a second to the other board.")
    parser.add_argument("--reads", type=int, default=200, help="Reads of each kind.")
    main(parser.parse_args())
