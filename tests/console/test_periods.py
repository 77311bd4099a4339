from datetime import UTC, datetime, timedelta

import pytest
from django.utils import timezone

from tests.console.desk import last_audit, text, url

HOUR, MINUTE = timedelta(hours=1), timedelta(minutes=1)


@pytest.fixture
def berlin(game, clock):
    return game.board(timezone="Europe/Berlin", schedules=[])


@pytest.fixture
def cup(game, clock):
    board = game.board(schedules=[])
    board.contest(starts_at=-HOUR, ends_at=HOUR)
    board.post("ann", 10)
    clock.shift(MINUTE)
    return board


def contest(board):
    return board.spec.periods["cup"]


def test_times_are_typed_and_shown_in_the_boards_zone(admin, berlin):
    timeline = admin.submit(
        url("new-contest", berlin), period="cup", starts_at="2026-07-01T18:00", ends_at="2026-12-01T18:00"
    )
    assert contest(berlin).starts_at == datetime(2026, 7, 1, 16, tzinfo=UTC)
    assert contest(berlin).ends_at == datetime(2026, 12, 1, 17, tzinfo=UTC)
    assert "1 Jul 2026, 18:00 CEST" in timeline and "1 Dec 2026, 18:00 CET" in timeline


@pytest.mark.parametrize(
    ("typed", "said"),
    [
        ("2027-03-28T02:30", "02:30 does not exist on that day in Europe/Berlin"),
        ("2020-01-01T00:00", "End must be after “Start”"),
        ("9999-12-31T23:59", "Enter a year between"),
        ("soon", "Enter a date and a time"),
    ],
)
def test_an_impossible_end_is_pointed_out(admin, berlin, typed, said):
    assert said in admin.refused(url("new-contest", berlin), period="cup", ends_at=typed)["ends_at"]


@pytest.mark.parametrize("fold", [0, 1])
def test_a_time_that_happens_twice_needs_a_choice_once(admin, berlin, fold):
    typed = {"period": "cup", "ends_at": "2026-10-25T02:30"}
    asked = text(admin.fill(url("new-contest", berlin), typed))
    assert "02:30 happens twice" in asked and "The first (CEST, UTC+02:00)" in asked and "The second (CET" in asked
    admin.submit(url("new-contest", berlin), typed, ends_at_fold=fold)
    admin.submit(url("edit-contest", berlin, "cup"), title="Autumn cup")
    assert contest(berlin).ends_at == datetime(2026, 10, 25, fold, 30, tzinfo=UTC)


def test_extending_keeps_the_seconds_of_other_times(admin, board, clock):
    before = board.contest(starts_at=-HOUR + timedelta(seconds=7), ends_at=HOUR, freezes_at=timedelta(seconds=99))
    admin.submit(url("edit-contest", board, "cup"), ends_at="2026-06-04T12:00")
    after = contest(board)
    assert (after.starts_at, after.freezes_at, after.ends_at) == (
        before.starts_at,
        before.freezes_at,
        before.ends_at + 23 * HOUR,
    )


def test_a_new_contest_never_overwrites_one(admin, cup):
    assert "taken" in admin.refused(url("new-contest", cup), period="cup")["period"]


def test_only_the_deliberate_step_lifts_a_freeze(admin, scorekeeper, cup, clock):
    admin.submit(url("freeze", cup, "cup"))
    clock.shift(MINUTE)
    cup.post("late-leader", 20)
    clock.shift(MINUTE)
    admin.submit(url("edit-contest", cup, "cup"), freezes_at="", title="The cup")
    admin.submit(url("end-contest", cup, "cup"))
    assert cup.scores() == {"ann": 10}

    live = admin.read(url("board", cup))
    assert "Live table" in live and "late-leader" in live
    for frozen in (admin.read(url("board", cup, view="public")), scorekeeper.read(url("board", cup))):
        assert "Frozen table" in frozen and "late-leader" not in frozen

    admin.submit(url("reveal", cup, "cup"), reason="ceremony")
    assert cup.scores() == {"late-leader": 20, "ann": 10}
    assert last_audit() == (admin.name, "contest.freeze_lifted", "ceremony")


def test_ending_early_drops_a_later_freeze_and_cannot_be_repeated(admin, cup, clock):
    cup.contest(freezes_at=30 * MINUTE)
    admin.submit(url("end-contest", cup, "cup"))
    ended = timezone.now()
    clock.shift(MINUTE)
    assert admin.post(url("end-contest", cup, "cup")).status_code == 409
    assert (contest(cup).ends_at, contest(cup).freezes_at) == (ended, None)


def test_reopening_with_a_new_end(game, admin, cup, clock):
    clock.shift(2 * HOUR)
    game.work()
    assert cup.is_final()
    assert "reason" in admin.refused(url("reopen", cup, "cup"))
    assert "ends_at" in admin.refused(url("reopen", cup, "cup"), reason="typo", ends_at="2020-01-01T00:00")
    assert cup.is_final()
    assert "Revision 2" in admin.submit(url("reopen", cup, "cup"), reason="appeal", ends_at="2026-06-04T00:00")
    cup.post("bob", 20)
    assert cup.scores() == {"bob": 20, "ann": 10}


def test_reopening_a_scheduled_period(game, admin, clock):
    board = game.board(schedules=["weekly"])
    clock.shift(timedelta(days=7))
    game.work()
    admin.submit(url("reopen", board, "2026-W23"), reason="a late sheet")
    assert not board.is_final("2026-W23")


def test_entrants(admin, cup):
    admin.submit(url("edit-contest", cup, "cup"), entrants_only="on", max_entrants=2)
    address = url("entrants", cup, "cup")
    admin.submit(address, entrants="ann\n bob \n")
    assert "room for 2" in admin.refused(address, entrants="cat")["entrants"]
    assert "Unofficial</span>" in admin.submit(address, entrants="ann", unofficial="on")
    assert cup.table() == [(None, "ann", 10)]
    admin.submit(url("remove-entrant", cup, "cup", id="ann"))
    assert cup.table() == []


def test_deleting_a_frozen_contest_says_that_it_lifts_the_freeze(admin, cup):
    cup.contest(freezes_at=timedelta(0))
    assert "Its freeze goes with it" in admin.read(url("delete-contest", cup, "cup"))
    admin.submit(url("delete-contest", cup, "cup"))
    assert not cup.spec.periods
