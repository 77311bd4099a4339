from datetime import UTC, datetime, timedelta

import pytest

from boards.rules.errors import NotFound, Unavailable
from boards.standings import periods
from tests.fixtures import NOON

DAY = timedelta(days=1)
MIDNIGHT = NOON + DAY / 2


def test_a_new_period_starts_on_time_without_the_worker(game, clock):
    board = game.board(schedules=["daily"], timezone="Asia/Kolkata")
    clock.move_to(datetime(2026, 6, 3, 18, 29, 59, 999_999, UTC))
    board.post("ann", 1)
    clock.shift(timedelta(microseconds=1))
    assert (board.view().period.key, board.scores()) == ("2026-06-04", {})
    board.post("bob", 2)
    assert (board.scores(), board.scores("2026-06-03")) == ({"bob": 2}, {"ann": 1})


def test_a_cron_period_is_found_by_its_key(game, clock):
    board = game.board(schedules=["league: 30 20 * * 3"], timezone="America/New_York")
    [standing] = board.post("ann", 1, at=datetime(2026, 3, 12, 0, 29, tzinfo=UTC)).standings
    assert standing.period == "league-20260305T0130Z"
    assert (board.scores(standing.period), board.scores("league-20260312T0030Z")) == ({"ann": 1}, {})
    with pytest.raises(NotFound):
        board.view("league-20260312T0130Z")


def test_a_period_opened_early_is_not_listed_yet(game, clock):
    board = game.board(schedules=["daily", "all-time"])
    clock.move_to(MIDNIGHT - timedelta(minutes=1))
    board.post("ann", 1, at=MIDNIGHT)
    assert [period.key for period in periods.listed(board.spec, 10)] == ["all-time", "2026-06-03"]
    clock.move_to(MIDNIGHT)
    assert [periods.info(board.spec, p).phase for p in periods.listed(board.spec, 10)] == [
        "running",
        "running",
        "ended",
    ]


def test_a_rolling_window_crosses_midnight_without_the_worker(game, clock):
    board = game.board(schedules=["last-3-days"], keep="sum")
    for days, score in enumerate((1, 10, 100)):
        board.post("ann", score, at=NOON - days * DAY)
    board.post("old", 5, at=NOON - 2 * DAY)
    assert board.scores() == {"ann": 111, "old": 5}
    clock.move_to(MIDNIGHT)
    assert board.scores() == {"ann": 11}
    assert [(standing.rank, standing.score) for standing in board.post("ann", 1000).standings] == [(1, "1011")]
    assert game.faults() == []


@pytest.mark.parametrize("days", [1, 3])
def test_a_rolling_window_keeps_rolling(game, clock, days):
    board = game.board(schedules=[f"last-{days}-days"], keep="sum")
    for day in range(5):
        board.post("ann", 2**day)
        assert board.scores() == {"ann": sum(2**past for past in range(day + 1) if day - past < days)}
        game.work()
        clock.shift(DAY)
    assert len(board.view().period.rankings) == 2
    assert game.faults() == []


def test_a_rolling_window_two_days_behind_is_not_shown_but_loses_nothing(game, clock):
    board = game.board(schedules=["last-2-days"], keep="sum")
    board.post("ann", 1)
    clock.shift(2 * DAY)
    assert [standing.rank for standing in board.post("ann", 10).standings] == [None]
    with pytest.raises(Unavailable):
        board.view()
    game.work()
    assert board.scores() == {"ann": 10}


def movements(board, *view):
    return {row.player: row.movement for row in board.rows(*view)}


def test_movement_counts_from_the_start_of_the_day(game, clock):
    board = game.board(schedules=["all-time", "daily"])
    for player, score in (("ann", 3), ("bob", 2), ("cy", 1)):
        board.post(player, score, country="DE")
    assert set(movements(board).values()) == {None}
    clock.move_to(MIDNIGHT)
    game.tick()
    board.post("cy", 5)
    board.post("dee", 0)
    game.tick()
    assert movements(board) == {"cy": 2, "ann": -1, "bob": -1, "dee": "new"}
    assert {*movements(board, "daily").values(), *movements(board, "all-time", "country:DE").values()} == {None}


def test_no_movement_is_shown_on_a_day_whose_start_the_worker_missed(game, clock):
    board = game.board()
    board.post("ann", 1)
    clock.move_to(MIDNIGHT)
    game.tick()
    assert movements(board) == {"ann": 0}
    clock.shift(1.5 * DAY)
    game.tick()
    assert movements(board) == {"ann": None}
