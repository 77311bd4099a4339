"""Reads from replicas, of one node and of a Cluster."""

import time
from types import SimpleNamespace

import pytest

from boards.mirror.replicas import MAX_LAG
from tests.faults.record import Table
from tests.harness.site import wait_for
from tests.scale.replicas import cut_off, post, scripts_run, wait_until_public_table_is_right

TABLE = Table("sum")


@pytest.fixture(scope="module", params=["pair", "cluster"])
def setup(request, game_on):
    redis = request.getfixturevalue(request.param)
    half = len(redis.nodes) // 2
    game = game_on(redis.env | {"REDIS_REPLICA_READS": str(request.param == "cluster")})
    return SimpleNamespace(game=game, primaries=redis.nodes[:half], replicas=redis.nodes[half:])


@pytest.fixture
def game(setup):
    """Once every replica serves public reads."""
    post(setup.game)
    for replica in setup.replicas:
        before = scripts_run([replica])
        wait_for(lambda: public_table(setup.game) and scripts_run([replica]) > before, what="a replica read")  # noqa: B023
    wait_until_public_table_is_right(setup.game, TABLE)
    return setup.game


def public_table(game):
    return game.shown(game.sites[0], TABLE)


def test_public_reads_from_replicas_are_right_under_load(setup, under_load):
    before = scripts_run(setup.replicas)
    with under_load():
        assert scripts_run(setup.replicas) > before


def test_a_write_and_a_read_with_a_key_use_the_primary(setup, game):
    before = scripts_run(setup.replicas)
    with cut_off(setup.primaries):
        result, rank = post(game)
        me = game.admin.get("/api/v1/boards/sum/rank", params={"player": f"p{result.player}"}).json()["me"]
    [row] = (row for row in game.expected(TABLE) if row[1] == me["player"])
    assert (rank, me["rank"], int(me["score"])) == (row[0], row[0], row[-1])
    assert scripts_run(setup.replicas) == before


def test_a_replica_that_lags_past_the_bound_is_not_used(setup, game):
    with cut_off(setup.primaries):
        post(game)
        time.sleep(MAX_LAG)
        assert public_table(game) == game.expected(TABLE)


def test_reads_go_on_while_a_replica_hangs(setup, game):
    with setup.replicas[0].paused():
        assert public_table(game) == game.expected(TABLE)
