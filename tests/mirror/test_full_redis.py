import pytest

from boards.mirror import connection, repair
from boards.rules.errors import Unavailable
from boards.standings import top
from tests.core.driver import call
from tests.mirror.probes import players, stream_of


def test_a_change_that_does_not_fit_is_never_silently_missing(game):
    board, redis = game.board(schedules=("all-time",)), connection.client()
    board.post("a", 1)
    assert not call(top.top, board.view()).stale
    redis.config_set("maxmemory", 1)
    try:
        assert board.post("a", 2).standings[0].rank is None
        assert call(top.top, board.view()).stale
        with pytest.raises(Unavailable):
            board.standing("a")
    finally:
        redis.config_set("maxmemory", 0)
    assert repair.follows_log(stream_of(board))
    assert (players(board), board.standing("a").me.score) == (["a"], "2")


def test_the_last_page_outlives_a_change_of_settings(game):
    board, redis = game.board(schedules=("all-time",)), connection.client()
    board.post("a", 1)
    rows = call(top.top, board.view()).rows
    game.board()
    board.change(title="Renamed")
    redis.config_set("maxmemory", 1)
    try:
        board.post("a", 2)
        page = call(top.top, board.view())
    finally:
        redis.config_set("maxmemory", 0)
    assert (page.stale, page.rows) == (True, rows)
