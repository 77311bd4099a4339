"""One Redis, replaced by its replica behind the same address, as a hosted service does it."""

import pytest

from tests.scale.replicas import cut_off


@pytest.fixture(scope="module")
def game(pair, game_on):
    return game_on(pair.primary.env)


def test_a_promoted_replica_that_lacks_writes_is_repaired(pair, under_load):
    with under_load() as crowd:
        pair.replica.wait_until_level_with(pair.primary)
        with cut_off([pair.primary]):
            crowd.wait_for_writes(40)
            pair.primary.kill()
        assert pair.replica.client.dbsize()
        pair.replica.client.replicaof("NO", "ONE")
        pair.replica.client.config_set("port", pair.primary.port)
