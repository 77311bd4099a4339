import pytest
from redis.crc import key_slot

from tests.harness.site import wait_for
from tests.scale.replicas import cut_off


@pytest.fixture(scope="module")
def game(cluster, game_on):
    return game_on(cluster.env)


def heads(node):
    return [key for key in node.client.keys("lb:*:{*") if key.count(":") == 4]


def test_tables_and_sockets_are_right_and_every_primary_holds_a_share(cluster, under_load):
    with under_load():
        shards = [{head.split(":")[3] for head in heads(node)} for node in cluster.primaries]
        assert set.intersection(*shards), "no ranking is spread over all three primaries"


def test_it_heals_after_every_node_is_flushed(cluster, under_load):
    with under_load():
        cluster.flush()


def test_a_rebuild_leaves_no_old_keys(cluster, game, under_load):
    def generations():
        keys = (key.split(":") for node in cluster.primaries for key in node.client.keys("lb:*:{*}:*:*:*:z"))
        return {tuple(parts[3:6]) for parts in keys}

    def live():
        named = {(*head.split(":")[3:], node.client.get(head)) for node in cluster.primaries for head in heads(node)}
        return named & generations()

    with under_load():
        before = live()
        # An earlier failover may have left some, which wait for the worker's next search.
        orphans = generations() - before
        game.sites[0].manage("rebuild")
        assert generations() - orphans == live()
        assert len(live()) == len(before) > 0 and not live() & before


def test_moving_slots_under_load_loses_nothing(cluster, under_load):
    with under_load() as crowd:
        primaries = cluster.primaries
        slots = [{key_slot(head.encode()) for head in heads(node)} for node in primaries]
        for some, target in zip(slots, primaries[1:] + primaries[:1], strict=True):
            for slot in some:
                cluster.move_slot(slot, target, between=lambda: crowd.wait_for_writes(1))
        crowd.wait_for_writes(20)


@pytest.mark.parametrize("lacks_writes", [False, True])
def test_losing_the_named_primary_under_load_loses_nothing(cluster, under_load, lacks_writes):
    """The first time, it is the node that REDIS_URL names and that carries the channel layer."""
    named = cluster.nodes[0]
    lost = named if named.is_primary else cluster.primaries[0]
    heir = cluster.replica_of(lost)
    try:
        with under_load() as crowd, cut_off([lost] if lacks_writes else []):
            crowd.wait_for_writes(40)
            lost.kill()
            crowd.wait_for_writes(10)
            wait_for(lambda: heir.is_primary, 60, "the replica to be promoted")
            crowd.wait_for_writes(10)
    finally:
        if not lost.is_running:
            lost.start()
        cluster.wait_until_whole()
        cluster.wait_until_replicated()
