import random
from contextlib import contextmanager

from tests.harness.site import wait_for

RNG = random.Random(0)


@contextmanager
def cut_off(primaries):
    """Their replicas keep answering reads, but hear of no more writes."""
    for node in primaries:
        node.client.execute_command("ACL SETUSER default -psync -sync")
        node.client.client_kill_filter(_type="slave")
    try:
        yield
    finally:
        for node in primaries:
            if node.is_running:
                # Not SYNC: a replica that fell back to it has no offsets, and so is rightly never trusted.
                node.client.execute_command("ACL SETUSER default +psync")


def scripts_run(nodes):
    """Only reads count: a replica receives the effects of a write, not its script."""
    return sum(node.client.info("commandstats").get("cmdstat_evalsha", {"calls": 0})["calls"] for node in nodes)


def post(game, board="sum"):
    """The result, and its rank."""
    result = game.invent(board, RNG)
    return result, game.post(result).raise_for_status().json()["standings"][0]["rank"]


def wait_until_public_table_is_right(game, table):
    wait_for(lambda: game.shown(game.sites[0], table) == game.expected(table), what=f"{table} to be right")
