from datetime import timedelta

import pytest

from boards.ledger import contests
from boards.models import Player
from boards.rules.errors import Forbidden, NotFound, Unavailable
from boards.standings import access, history, views
from tests.core.driver import ADMIN, call, run_jobs
from tests.fixtures import NOON

HOUR = timedelta(hours=1)
PERIODS = ("cup", "all-time", "weekly", "last-7-days")


@pytest.fixture
def board(game, clock):
    """Frozen since a moment ago, with Ann ahead of Bob."""
    board = game.board(schedules=PERIODS[1:])
    board.contest(starts_at=-HOUR, ends_at=5 * HOUR, freezes_at=HOUR)
    board.anns = board.post("ann", 20, name="Ann", country="DE", match="first")
    board.post("bob", 10, name="Bob", country="FR")
    clock.shift(HOUR)
    yield board
    assert game.faults() == []


def public(board):
    shown = [board.rows(period, segment) for period in PERIODS for segment in ("", "country:DE", "country:FR")]
    return shown, [call(views.segments, board.view(period)) for period in PERIODS], board.standing("bob", around=1)


def looks(board, segment=""):
    return [(row.name, row.country) for row in board.rows("cup", segment)]


def lift(board, key="cup"):
    board.contest(key, freezes_at=None)


def test_nothing_public_moves(board):
    before = public(board)
    board.post("bob", 30, name="Robert", country="DE")
    board.post("new", 40, country="FR")
    board.post("ann", 1, match="first", replace=True, name="Anna")
    board.game.put("ann", name="Annie", country="FR", avatar="https://example.com/a.png")
    board.game.board().post("bob", 1, name="Bobby")
    board.game.work()
    assert public(board) == before
    with pytest.raises(NotFound):
        board.standing("new")


def test_the_reply_has_the_score_but_no_rank(board):
    assert [(standing.rank, standing.score) for standing in board.post("bob", 30).standings] == [(None, "30")] * 4


def test_only_an_admin_sees_through(board):
    board.post("bob", 30)
    assert board.table(live=True) == [(1, "bob", 30), (2, "ann", 20)]
    with pytest.raises(Forbidden):
        call(views.open_view, call(access.identify), board.spec, live=True)


def test_lifting_shows_all_that_waited(board):
    board.post("bob", 30, name="Robert", country="DE")
    board.post("ann", 1, match="first", replace=True)
    board.game.put("ann", name="Annie", country="FR")
    lift(board)
    for period in PERIODS:
        assert board.table(period) == [(1, "bob", 30), (2, "ann", 1)]
    assert (looks(board, "country:DE"), looks(board, "country:FR")) == ([("Robert", "DE")], [("Annie", "FR")])
    assert not Player.objects.filter(pins__isnull=False).exists()


def test_a_name_changed_and_changed_back_ends_as_it_began(board):
    board.post("ann", 1, name="Anna")
    board.post("ann", 1, name="Ann")
    lift(board)
    assert looks(board)[0] == ("Ann", "DE")


def test_a_change_that_waited_does_not_undo_a_later_one(board):
    board.post("ann", 1, name="Anna", country="FR", attributes={"club": "old", "size": "S"})
    board.game.put("ann", name="Annie", attributes={"club": "new"})
    lift(board)
    assert looks(board)[0] == ("Annie", "FR")
    assert Player.objects.get(external_id="ann").attributes == {"club": "new", "size": "S"}


def test_a_restored_replacement_brings_its_name(board):
    replacement = board.post("ann", 25, match="first", replace=True, name="Anna")
    board.void(replacement)
    lift(board)
    board.restore(replacement)
    assert looks(board)[0] == ("Anna", "DE")


def test_a_moderators_rename_does_not_wait(board):
    board.game.put("ann", name="Renamed", name_locked=True, country="FR")
    assert looks(board)[0] == ("Renamed", "DE")


def test_bans_and_voids_apply(board):
    board.post("ann", 50)
    board.game.put("bob", banned=True)
    assert board.table() == [(1, "ann", 20)]
    board.game.put("bob", banned=False)
    board.void(board.anns)
    assert board.table() == [(1, "bob", 10)]
    assert board.scores(live=True) == {"ann": 50, "bob": 10}


def test_voiding_a_hidden_replacement_takes_the_original_off(board):
    board.void(board.post("ann", 1, match="first", replace=True))
    assert board.scores() == board.scores(live=True) == {"bob": 10}


def test_a_result_dated_before_the_freeze_shows(board):
    board.post("cy", 15, at=NOON)
    assert board.scores() == {"ann": 20, "cy": 15, "bob": 10}


def test_the_history_hides_later_results_and_replacements(board):
    before = history.page(board.spec)
    board.post("new", 40)
    board.post("ann", 1, match="first", replace=True)
    assert history.page(board.spec) == before
    assert [record.replaced for record in history.page(board.spec, live=True).results] == [False, False, False, True]


def test_a_period_that_starts_during_the_freeze_stays_empty(board, clock):
    clock.shift(timedelta(days=7))
    board.post("bob", 30)
    assert (board.scores("weekly"), board.scores("weekly", live=True)) == ({}, {"bob": 30})


def test_the_earliest_of_two_freezes_holds(board, clock):
    board.contest("second", starts_at=-HOUR, ends_at=3 * HOUR, freezes_at=HOUR)
    board.post("bob", 30, name="Between")
    clock.shift(HOUR)
    board.post("bob", 40, name="After")
    assert board.scores("second")["bob"] == 10
    lift(board)
    assert (board.table("cup")[0], looks(board)[0]) == ((1, "bob", 30), ("Between", "FR"))
    lift(board, "second")
    assert (board.table("cup")[0], looks(board)[0]) == ((1, "bob", 40), ("After", "FR"))


def test_deleting_the_contest_lifts_its_freeze(board):
    board.post("bob", 30, name="Robert")
    contests.delete_contest(board.game.id, board.id, "cup", ADMIN)
    assert board.rows()[0].name == "Robert"


def test_deleting_a_frozen_board_forgets_the_looks_that_it_kept(board):
    board.game.put("ann", name="Annie")
    board.delete()
    run_jobs()
    assert not Player.objects.filter(pins__isnull=False).exists()


def test_a_retroactive_freeze_refuses_reads_rather_than_leak(board, big):
    lift(board)
    board.post("bob", 30)
    board.contest(freezes_at=-HOUR / 2)
    with pytest.raises(Unavailable):
        board.view()
    assert board.scores(live=True)["bob"] == 30
    run_jobs()
    assert board.scores() == {"ann": 20, "bob": 10}


def test_a_freeze_moved_into_the_future_thaws_at_once(board, big):
    board.post("bob", 30)
    board.contest(freezes_at=HOUR)
    assert board.scores()["bob"] == 30


def test_a_result_dated_ahead_into_the_freeze_is_hidden(board, clock):
    clock.shift(-60)
    assert {standing.rank for standing in board.post("bob", 30, at=NOON + HOUR).standings} == {None}
    assert board.scores()["bob"] == 10
