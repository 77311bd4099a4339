import pytest

from tests.api.client import Caller, Game


@pytest.fixture(scope="session")
def http(site):
    with site.client() as client:
        yield client


@pytest.fixture(scope="session")
def game(site, http):
    return Game(site, http)


@pytest.fixture(scope="session")
def rival(site, http):
    """Another game on the same site."""
    return Game(site, http)


@pytest.fixture(scope="session")
def admin(game):
    return game.admin


@pytest.fixture(scope="session")
def stranger(http):
    return Caller(http)


@pytest.fixture
def board(admin):
    return admin.board()
