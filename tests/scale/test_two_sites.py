"""Two runs of `up`, as on two machines, that share one Postgres and one Redis."""

import pytest

from tests.faults.game import Game
from tests.harness.cluster import Node
from tests.harness.site import RunningSite, wait_for


@pytest.fixture(scope="module")
def redis(tmp_path_factory):
    with Node(tmp_path_factory.mktemp("redis")) as running:
        yield running


@pytest.fixture(scope="module")
def game(tmp_path_factory, redis):
    env = redis.env | {"LEADERBOARD_SECRET_KEY": "s" * 50}
    with RunningSite(tmp_path_factory.mktemp("first"), env=env, workers=1) as first:
        env |= {"DATABASE_URL": first.database_url}
        with RunningSite(tmp_path_factory.mktemp("second"), env=env, workers=1) as second:
            yield Game([first, second])


def test_writes_to_either_reach_the_viewers_of_both(under_load):
    with under_load() as crowd:
        crowd.wait_for_writes(100)
        assert len({url for url, _ in crowd.socket_tables}) == 2


def test_both_heal_after_a_flush(redis, under_load):
    with under_load():
        redis.client.flushall()


def test_both_listen_for_hints(game, redis, under_load):
    with under_load():
        [group] = wait_for(lambda: redis.client.pubsub_channels("*changes*"))
        wait_for(lambda: redis.client.pubsub_numsub(group) == [(group, 2)])


def test_a_board_made_private_on_one_is_private_on_the_other_at_once(game):
    other = game.sites[1].client()
    game.put("secret", {})
    assert other.get("/api/v1/boards/secret/top").status_code == 200
    game.put("secret", {"visibility": "private"})
    assert other.get("/api/v1/boards/secret/top").status_code == 404


def test_only_the_first_start_makes_an_admin(game):
    assert ["Password:" in site.output for site in game.sites] == [True, False]
