from datetime import timedelta

import pytest

from boards.ledger import contests
from boards.models import AuditRecord, Entrant
from boards.rules.errors import Conflict, Invalid, NotFound
from tests.core.driver import ADMIN, run_jobs
from tests.fixtures import NOON

HOUR = timedelta(hours=1)


@pytest.fixture
def board(game, clock):
    """With an all-time table, which takes the results that the contest does not."""
    board = game.board(schedules=["all-time"])
    board.contest(starts_at=-HOUR, ends_at=HOUR)
    yield board
    assert game.faults() == []


@pytest.fixture
def lone(game, clock):
    board = game.board(schedules=[], keep="sum")
    board.contest(starts_at=-HOUR, ends_at=HOUR)
    yield board
    assert game.faults() == []


def test_the_start_is_inside_and_the_end_is_not(lone, clock):
    clock.shift(HOUR)
    lone.post("start", 1, at=NOON - HOUR)
    for at in (NOON + HOUR, NOON - HOUR - timedelta(microseconds=1)):
        with pytest.raises(Conflict, match="no open period"):
            lone.post("outside", 1, at=at)
    assert lone.scores() == {"start": 1}


def test_the_running_contest_is_the_default(board, clock):
    assert board.view().period.key == "cup"
    clock.shift(HOUR)
    assert board.view().period.key == "all-time"


def test_extending_counts_what_came_after_the_old_end(board, clock):
    board.post("ann", 1)
    clock.shift(2 * HOUR)
    board.post("bob", 2)
    assert board.scores("cup") == {"ann": 1}
    board.contest(ends_at=HOUR)
    board.post("cy", 3)
    assert board.scores("cup") == {"ann": 1, "bob": 2, "cy": 3}


def test_ending_now_keeps_the_table_and_refuses_more(lone, clock):
    lone.post("ann", 1)
    clock.shift(1)
    lone.contest(ends_at=timedelta())
    with pytest.raises(Conflict):
        lone.post("bob", 2)
    assert lone.scores() == {"ann": 1}


def test_narrower_dates_refold(lone):
    for minutes in (50, 30, 10):
        lone.post("ann", minutes, at=NOON - timedelta(minutes=minutes))
    lone.contest(starts_at=timedelta(minutes=-40), ends_at=timedelta(minutes=-20))
    assert lone.scores() == {"ann": 30}


def test_a_new_contest_folds_the_history(board):
    board.post("ann", 1, at=NOON - 30 * HOUR)
    board.post("bob", 2)
    board.contest("earlier", starts_at=-40 * HOUR, ends_at=-20 * HOUR)
    assert board.scores("earlier") == {"ann": 1}


def test_dates_changed_back_during_a_refold_lose_no_result(board, big):
    board.post("ann", 1)
    board.contest(starts_at=-HOUR / 2)
    board.post("bob", 2, at=NOON - HOUR)
    assert board.game.faults() == []
    board.contest(starts_at=-HOUR)
    run_jobs()
    assert board.scores("cup") == {"ann": 1, "bob": 2}


def test_a_result_tied_to_a_period_counts_only_there(board):
    board.post("ann", 1, only_period="cup")
    board.contest("other", starts_at=-HOUR, ends_at=HOUR)
    assert [board.scores(period) for period in ("cup", "other", "all-time")] == [{"ann": 1}, {}, {}]


def test_attempts_are_capped_and_a_void_gives_one_back(lone):
    lone.contest(attempts=2)
    first = lone.post("ann", 1)
    lone.post("ann", 10, match="second")
    with pytest.raises(Conflict, match="all 2 attempts"):
        lone.post("ann", 100)
    assert lone.post("ann", 10, match="second").duplicate
    lone.post("ann", 20, match="second", replace=True)
    lone.void(first)
    lone.post("ann", 1000)
    assert lone.scores() == {"ann": 1020}
    lone.restore(first)
    assert lone.scores() == {"ann": 21}


def test_attempts_hold_within_one_batch(lone):
    lone.contest(attempts=2)
    answers = lone.post_all([lone.result("ann", 1) for _ in range(3)])
    assert [isinstance(answer, Conflict) for answer in answers] == [False, False, True]


def test_a_spare_attempt_still_counts_in_other_periods(board):
    board.post("ann", 1)
    board.post("ann", 2)
    board.contest(attempts=1)
    board.post("ann", 3, at=NOON - HOUR)
    assert (board.scores("cup"), board.scores("all-time")) == ({"ann": 1}, {"ann": 3})


def test_only_entrants_count(lone):
    lone.post("early", 5)
    lone.contest(entrants_only=True)
    lone.entrants({"ann": True})
    lone.post("ann", 1)
    for outsider in ("early", "unknown"):
        with pytest.raises(Conflict, match="entrant list"):
            lone.post(outsider, 2)
    assert lone.scores() == {"ann": 1}
    assert lone.entrants({"early": True, "ann": None, "never-seen": None}) == 1
    assert lone.scores() == {"early": 5}


def test_a_list_over_its_cap_is_refused_whole(lone):
    lone.contest(max_entrants=2)
    lone.entrants({"a": True})
    with pytest.raises(Conflict, match="room for 2"):
        lone.entrants({"b": True, "c": True})
    assert lone.entrants({"b": True}) == 2
    with pytest.raises(Conflict, match="max_entrants"):
        lone.contest(max_entrants=1)


def test_an_unofficial_entrant_is_shown_without_a_rank(board):
    board.entrants({"guest": False})
    assert {s.period: s.rank for s in board.post("guest", 9).standings} == {"cup": None, "all-time": 1}
    assert {s.period: s.rank for s in board.post("ann", 5).standings} == {"cup": 1, "all-time": 2}
    assert board.table("cup") == [(None, "guest", 9), (1, "ann", 5)]
    board.entrants({"guest": True})
    assert board.table("cup") == [(1, "guest", 9), (2, "ann", 5)]


def test_deleting_a_contest_keeps_its_results(board):
    board.entrants({"ann": True})
    board.post("ann", 1)
    contests.delete_contest(board.game.id, board.id, "cup", ADMIN)
    run_jobs()
    with pytest.raises(NotFound):
        board.view("cup")
    assert not Entrant.objects.exists()
    board.contest(starts_at=-HOUR, ends_at=HOUR)
    assert board.scores("cup") == {"ann": 1}


def test_bad_contests_are_refused(board):
    for key, fields, cause in [
        ("new", {"starts_at": HOUR}, "required"),
        ("cup", {"ends_at": -HOUR}, "after starts_at"),
        ("cup", {"freezes_at": 2 * HOUR}, "between"),
        ("weekly", {"starts_at": HOUR, "ends_at": 2 * HOUR}, "another slug"),
        ("2026-06", {"starts_at": HOUR, "ends_at": 2 * HOUR}, "another slug"),
    ]:
        with pytest.raises(Invalid, match=cause):
            board.contest(key, **fields)
    with pytest.raises(Invalid, match="not a contest"):
        contests.delete_contest(board.game.id, board.id, "all-time", ADMIN)


def test_a_contest_and_a_schedule_cannot_share_a_name(board):
    with pytest.raises(Conflict, match="cup"):
        board.change(schedules=["cup: 0 0 * * *"])
    board.change(schedules=["league: 0 0 * * *"])
    with pytest.raises(Conflict, match="league"):
        board.contest("league", starts_at=HOUR, ends_at=2 * HOUR)


def test_changes_are_audited_and_a_repeat_is_not(board):
    for fields in ({"freezes_at": HOUR}, {"freezes_at": HOUR}, {"freezes_at": None}):
        board.contest(**fields)
    actions = AuditRecord.objects.filter(action__startswith="contest").order_by("id").values_list("action", flat=True)
    assert list(actions) == ["contest.created", "contest.changed", "contest.freeze_lifted"]
