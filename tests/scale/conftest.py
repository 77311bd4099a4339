from contextlib import ExitStack, contextmanager

import pytest

from tests.faults.crowd import Crowd
from tests.faults.game import Game
from tests.harness.cluster import Cluster, Replicated
from tests.harness.site import RunningSite


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    """Three primaries, each with a replica."""
    with Cluster(tmp_path_factory.mktemp("cluster"), replicas=True, patience=3) as running:
        yield running


@pytest.fixture(scope="module")
def pair(tmp_path_factory):
    with Replicated(tmp_path_factory.mktemp("pair")) as running:
        yield running


@pytest.fixture(scope="module")
def game_on(tmp_path_factory):
    """Starts a site with these variables, and returns the game on it."""
    with ExitStack() as sites:
        yield lambda env: Game([sites.enter_context(RunningSite(tmp_path_factory.mktemp("site"), env=env, workers=1))])


@pytest.fixture
def under_load(game):
    """Runs a block under a crowd, then waits for every table and socket to equal what was acknowledged."""

    @contextmanager
    def loaded():
        with Crowd(game, seed=len(game.results), pause=0.03) as crowd:
            crowd.wait_for_writes(30)
            game.settle(crowd)
            yield crowd
            game.settle(crowd)
            with crowd.writers_held():
                game.sites[0].manage("verify")
                crowd.stop()

    return loaded
