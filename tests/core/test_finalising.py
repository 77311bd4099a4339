from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from datetime import timedelta
from itertools import count

import pytest
from django.db import connection as postgres

from boards.ledger import contests, jobs
from boards.mirror import connection
from boards.models import ArchiveBlock, Entry, Event, Submission
from boards.rules.errors import Conflict
from tests.core.driver import ADMIN, run_jobs
from tests.fixtures import NOON
from tests.harness.site import wait_for

HOUR, GRACE = timedelta(hours=1), timedelta(minutes=10)
OVER = NOON + HOUR + GRACE


@pytest.fixture
def board(game, clock):
    board = game.board(schedules=[])
    board.contest(starts_at=-HOUR, ends_at=HOUR)
    board.anns = board.post("ann", 20, name="Ann", country="DE")
    board.post("bob", 10, country="FR")
    game.work()
    yield board
    assert game.faults() == []


def finalises(board):
    board.game.work()
    return board.is_final()


def close(board):
    """Leaves the archive to be written."""
    board.game.tick()
    board.game.tick()
    assert board.view("cup").period.state == "closing"


def announced():
    return list(Event.objects.filter(type__startswith="period").order_by("number").values_list("type", flat=True))


def test_late_results_count_until_the_grace_time_ends(board, clock):
    clock.move_to(OVER - timedelta(seconds=1))
    assert not finalises(board)
    board.post("late", 30, at=NOON)
    clock.move_to(OVER)
    assert finalises(board)
    assert board.table() == [(1, "late", 30), (2, "ann", 20), (3, "bob", 10)]
    assert announced() == ["period.started", "period.ended", "period.final"]


def test_a_period_made_for_old_results_has_its_own_grace_and_announces_nothing(game, clock):
    board = game.board(schedules=["weekly"])
    board.post("ann", 1, at=NOON - timedelta(days=70))
    game.work()
    assert not board.is_final("2026-W13")
    clock.shift(GRACE)
    game.work()
    assert board.is_final("2026-W13")
    assert announced() == ["period.started"]


def test_never_while_frozen(board, clock):
    board.contest(freezes_at=HOUR / 2)
    clock.move_to(OVER)
    assert not finalises(board)
    board.contest(freezes_at=None)
    assert finalises(board)


def test_not_before_what_the_freeze_held_back_is_released(board, clock, big):
    board.contest(freezes_at=HOUR / 2)
    clock.shift(HOUR / 2)
    board.post("bob", 30, country="DE")
    clock.move_to(OVER)
    board.game.work()
    board.contest(freezes_at=None)
    assert finalises(board)
    assert board.table("cup", "country:DE") == [(1, "bob", 30), (2, "ann", 20)]


def test_never_during_an_import(board, clock):
    job = jobs.enqueue(board.game.id, "import", "Importing", board.id, {})
    clock.move_to(OVER)
    for _ in range(3):
        board.game.tick()
    assert not board.view().period.final
    job.delete()
    assert finalises(board)


def test_never_while_a_result_is_held(board, clock):
    board.change(screening={"max_score": 99})
    held = board.post("cy", 100)
    clock.move_to(OVER)
    assert not finalises(board)
    assert announced() == ["period.started", "period.ended", "period.waiting"]
    board.approve(held)
    assert finalises(board)
    assert board.table()[0] == (1, "cy", 100)


def test_a_banned_players_held_result_holds_nothing_up(board, clock):
    board.change(screening={"max_score": 99})
    board.post("cy", 100)
    board.game.put("cy", banned=True)
    clock.move_to(OVER)
    assert finalises(board)


def test_nothing_slips_in_while_the_archive_is_written(board, clock):
    before = board.rows()
    clock.move_to(OVER)
    close(board)
    with pytest.raises(Conflict):
        board.post("late", 30, at=NOON)
    with pytest.raises(Conflict, match="being archived"):
        board.reopen()
    board.void(board.anns)
    assert board.rows() == before
    assert finalises(board)
    assert board.rows() == before


def test_a_result_that_races_the_close_is_archived_or_refused(board, clock):
    accepted = ["ann", "bob"]

    def post_until_refused(prefix):
        with closing(postgres), suppress(Conflict):
            for n in count():
                board.post(f"{prefix}{n}", 1, at=NOON)
                accepted.append(f"{prefix}{n}")

    clock.move_to(OVER)
    with ThreadPoolExecutor() as pool:
        posters = [pool.submit(post_until_refused, prefix) for prefix in "xy"]
        wait_for(lambda: len(accepted) > 8)
        board.game.work()
    assert [poster.exception() for poster in posters] == [None, None]
    assert board.is_final()
    assert (board.standing("ann").total, Submission.objects.count()) == (len(accepted), len(accepted))


def test_a_freeze_that_begins_meanwhile_does_not_hide_the_closed_period(board, clock):
    board.contest("next", starts_at=HOUR, ends_at=9 * HOUR, freezes_at=2 * HOUR)
    clock.move_to(OVER)
    close(board)
    clock.shift(HOUR)
    assert board.scores("cup") == {"ann": 20, "bob": 10}


def test_final_standings_leave_redis(board, clock):
    keys = f"*{board.view().ranking.stream.token}*"
    assert connection.client().keys(keys)
    clock.move_to(OVER)
    assert finalises(board)
    assert not connection.client().keys(keys)


def test_a_player_removed_later_keeps_the_place_but_not_the_name(board, clock):
    clock.move_to(OVER)
    assert finalises(board)
    board.game.put("ann", banned=True)
    board.game.erase("bob")
    assert [(row.rank, row.player, row.name, row.country) for row in board.rows()] == [
        (1, None, "Removed player", None),
        (2, None, "Removed player", None),
    ]
    board.game.put("ann", banned=False)
    assert board.standing("ann").me.name == "Ann"


def test_a_final_contest_takes_only_a_new_title(board, clock):
    clock.move_to(OVER)
    assert finalises(board)
    assert board.contest(title="The Cup").title == "The Cup"
    with pytest.raises(Conflict, match="reopen"):
        board.contest(ends_at=HOUR)
    with pytest.raises(Conflict, match="reopen"):
        board.entrants({"ann": False})


def test_reopening_refolds_and_finalises_again(board, clock, big):
    with pytest.raises(Conflict, match="not final"):
        board.reopen()
    clock.move_to(OVER)
    assert finalises(board)
    board.void(board.anns)
    board.reopen()
    board.post("late", 30, at=NOON)
    assert board.scores() == {"ann": 20, "bob": 10}
    assert not finalises(board)
    assert board.scores() == {"late": 30, "bob": 10}
    clock.shift(GRACE)
    assert finalises(board)
    assert (board.table(), board.view().period.revision) == ([(1, "late", 30), (2, "bob", 10)], 2)
    assert Entry.objects.count() == 2


def test_a_period_older_than_those_in_memory_is_read_and_reopened(game, clock):
    board = game.board(schedules=["daily", "all-time"])
    board.post_all([board.result("ann", days, at=NOON - timedelta(days=days)) for days in range(1, 27)])
    clock.shift(GRACE)
    game.work()
    assert "2026-05-08" not in board.spec.periods
    late = board.post("bob", 1, at=NOON - timedelta(days=26))
    assert [standing.period for standing in late.standings] == ["all-time"]
    assert board.scores("2026-05-08") == {"ann": 26}
    board.reopen("2026-05-08")
    assert board.scores("2026-05-08") == {"ann": 26, "bob": 1}


def test_deleting_a_contest_while_it_is_archived_leaves_nothing(board, clock):
    clock.move_to(OVER)
    close(board)
    contests.delete_contest(board.game.id, board.id, "cup", ADMIN)
    run_jobs()
    assert not ArchiveBlock.objects.exists()
    assert not Entry.objects.exists()
