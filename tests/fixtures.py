"""Fixtures for tests that call the ledger and the standings in their own process."""

from datetime import UTC, datetime

import pytest
import time_machine

from boards.models import Site
from tests.core.driver import Game

# A Wednesday, in the week 2026-W23.
NOON = datetime(2026, 6, 3, 12, tzinfo=UTC)


@pytest.fixture
def game(transactional_db):
    """A game in an otherwise empty database. No worker runs: call `game.work()` where one would."""
    # A migration makes this row, but each test ends by emptying every table.
    Site.objects.get_or_create()
    return Game()


@pytest.fixture
def clock():
    """Stops time at NOON. `clock.shift(timedelta)` and `clock.move_to(datetime)` move it."""
    with time_machine.travel(NOON, tick=False) as traveller:
        yield traveller
