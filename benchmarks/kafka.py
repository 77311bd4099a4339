"""Events relayed a second, to librdkafka's mock cluster on loopback: during peak writes, and from a backlog."""

import argparse
import time
from itertools import pairwise

from benchmarks import loading, wrk
from benchmarks.operations import SUM_BOARD, Operations
from tests.events.broker import Broker
from tests.harness.site import wait_for

PROGRESS = """
    SELECT sum(events)::int8, coalesce(sum(position), 0)::int8
    FROM boards_gamecounter LEFT JOIN boards_relay USING (game_id)
"""


def progress(game):
    """Events written, and events that the broker has acknowledged."""
    return game.sql(PROGRESS)[0]


def catch_up(game):
    """The seconds that it takes."""
    started = time.monotonic()
    wait_for(lambda: len(set(progress(game))) == 1, 600, "the relay to catch up")
    return time.monotonic() - started


def keeping_up(name, game, requests, connections, seconds):
    (written, relayed), started = progress(game), time.monotonic()
    wrk.run(game.site.url, requests, connections, seconds)
    (now_written, now_relayed), took = progress(game), time.monotonic() - started
    print(
        f"{name:<24}{(now_written - written) / took:>8,.0f}/s written {(now_relayed - relayed) / took:>8,.0f}/s relayed"
        f", the rest in {catch_up(game):.1f} s"
    )


def backlog(game, broker, requests, seconds):
    with broker.stopped():
        before = progress(game)[0]
        wrk.run(game.site.url, requests, 4, seconds)
        written, relayed = progress(game)
    print(
        f"{'batches, broker stopped':<24}{(written - before) / seconds:>8,.0f}/s written"
        f" {(written - relayed) / catch_up(game):>8,.0f}/s relayed once it is back"
    )


def check(game, broker):
    """The mock keeps only its latest messages, but its offsets count them all."""
    # The last new leader is told a moment after the last write.
    time.sleep(3)
    catch_up(game)
    total, messages = broker.read()
    assert total == progress(game)[0], f"the topic has {total} messages for {progress(game)[0]} events"
    numbers = [event["number"] for key, _, event in messages if key == "sum"]
    assert numbers and all(b == a + 1 for a, b in pairwise(numbers)), "events are out of order"
    print(f"The topic has had all {total:,} events, and the {len(numbers):,} that it keeps are in order.")


def main():
    parser = argparse.ArgumentParser(prog="python -m benchmarks.kafka", description=__doc__)
    parser.add_argument("--players", type=int, default=100_000)
    parser.add_argument("--seconds", type=int, default=10, help="Length of one run.")
    options = parser.parse_args()
    with Broker() as broker, loading.running_site(env={"LEADERBOARD_KAFKA_BROKERS": broker.address}) as site:
        game = loading.Game(site, "benchmark")
        game.add_players(options.players)
        game.add_board("sum", options.players, **SUM_BOARD)
        operations = Operations(game, "sum", options.players)
        keeping_up("single results", game, operations.write(), 256, options.seconds)
        keeping_up("batches", game, operations.batch(), 4, options.seconds)
        backlog(game, broker, operations.batch(), options.seconds)
        check(game, broker)


if __name__ == "__main__":
    main()
