"""Writes to one game take turns, and writes to another do not wait for them."""

import pytest
from django.db import transaction

from boards.ledger import commits
from boards.ledger.write import writing
from boards.rules.errors import Forbidden
from tests.core.driver import Game, call
from tests.harness.site import wait_for
from tests.mirror.probes import elsewhere, players, waits_for_a_lock


def race(first, second):
    """`second` starts while `first` is not yet committed."""
    with transaction.atomic():
        first()
        done = elsewhere(second)
        wait_for(waits_for_a_lock)
    return done.exception()


@pytest.mark.parametrize("order", [1, -1], ids=["post first", "post second"])
def test_a_ban_that_races_a_first_result_holds(board, order):
    steps = [lambda: board.post("new", 9), lambda: board.game.put("new", banned=True)]
    assert isinstance(race(*steps[::order]), Forbidden | None)
    assert players(board) == ["p5", "p4", "p3", "p2", "p1", "p0"]
    assert not board.game.faults()


@pytest.mark.parametrize("order", [1, -1], ids=["post first", "post second"])
def test_a_change_of_country_that_races_a_first_result_holds(board, order):
    board.game.put("new", country="DE")
    steps = [lambda: board.post("new", 9), lambda: board.game.put("new", country="FR")]
    assert race(*steps[::order]) is None
    assert board.scores(segment="country:FR") == {"new": 9}
    assert "new" not in board.scores(segment="country:DE")


def test_a_locked_game_holds_up_no_other_games_commit(board):
    def post(to):
        return call(commits.post, to.game.id, [to.result("new", 9)])[0].standings[0].rank

    other = Game().board()
    with writing(board.game.id):
        waiting = elsewhere(post, board)
        wait_for(waits_for_a_lock)
        assert post(other) == 1
        assert not waiting.done()
    assert waiting.result() == 1
