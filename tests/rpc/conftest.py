import pytest

from tests.api.client import Caller, Game
from tests.rpc.client import Rpc, RpcSite


@pytest.fixture(scope="package")
def site(tmp_path_factory):
    with RpcSite(tmp_path_factory.mktemp("rpc")) as running, running.client() as running.http:
        yield running


@pytest.fixture(scope="package")
def rpc(site):
    with site.channel() as channel:
        yield Rpc(site, channel)


@pytest.fixture(scope="package")
def game(site):
    return Game(site, site.http)


@pytest.fixture
def stranger(site):
    return Caller(site.http)


@pytest.fixture
def board(game):
    return game.admin.board()
