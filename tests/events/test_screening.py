"""The anti-cheat cases that need a stopped clock or a broken Redis."""

from datetime import timedelta

from boards.ledger import podium
from boards.rules.errors import Unavailable
from tests.events.steps import DAY


def test_the_pace_is_counted_over_a_sliding_minute(game, clock):
    board, held = game.board(screening={"max_per_minute": 2}), []
    for seconds in (0, 30, 29, 61, 1):
        clock.shift(timedelta(seconds=seconds))
        held.append(bool(board.post("ada", 1).held))
    assert held == [False, False, True, False, False]


def test_tomorrows_rolling_window_holds_nothing_today(game, clock):
    board = game.board(schedules=["last-2-days"])
    board.post("ada", 100)
    clock.shift(DAY)
    game.work()
    board.change(screening={"hold_top": 1})
    assert (board.post("bob", 99).held, bool(board.post("bob", 101).held)) == (None, True)


def test_a_result_is_held_and_not_lost_while_the_top_cannot_be_read(game, monkeypatch):
    def away(*_):
        raise Unavailable("Redis is away")

    board = game.board()
    board.post("ada", 100)
    board.change(screening={"hold_top": 1})
    monkeypatch.setattr(podium, "holder", away)
    receipt = board.post("bob", 5)
    assert receipt.held == "the top 1 could not be checked"
    board.approve(receipt)
    assert board.scores() == {"ada": 100, "bob": 5}
