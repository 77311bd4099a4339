import pytest

from boards.models.members import Role
from tests.console.desk import Desk


@pytest.fixture
def board(game):
    return game.board(schedules=["all-time"])


@pytest.fixture
def admin(game):
    return Desk(game, Role.ADMIN)


@pytest.fixture
def owner(game):
    return Desk(game, Role.OWNER)


@pytest.fixture
def scorekeeper(game):
    return Desk(game, Role.SCOREKEEPER)
