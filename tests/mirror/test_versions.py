"""A crash after the commit, commits out of order, an old Redis and an old Postgres."""

import pytest

from boards.mirror import catch_up, cleanup, repair
from boards.rules.errors import NotFound, Unavailable
from boards.standings import access
from boards.worker import mirrors
from tests.core.driver import call
from tests.mirror.probes import generations, is_whole, lost_by_postgres, players, snapshot, stream_of, unmirrored


def test_the_worker_delivers_a_commit_that_a_crash_left_behind(board):
    before = generations(stream_of(board))
    with unmirrored():
        board.post("late", 9)
    assert "late" not in players(board)
    mirrors.check_versions()
    assert players(board)[0] == "late"
    assert generations(stream_of(board)) == before


def test_commits_that_arrive_out_of_order_end_right(board):
    with unmirrored() as late:
        board.post("p0", 10)
        board.post("p1", 15)
        board.post("p0", 20)
    for deliver in reversed(late):
        deliver()
        assert board.table()[:2] == [(1, "p0", 20), (2, "p1", 15)]


def test_a_log_of_many_pages_is_replayed(board):
    before = generations(stream_of(board))
    with unmirrored():
        for score in range(10, 60):
            board.post(f"p{score % 6}", score)
    mirrors.check_versions()
    assert not board.game.faults()
    assert generations(stream_of(board)) == before


def test_it_is_rebuilt_where_the_log_no_longer_reaches(board, monkeypatch):
    with unmirrored():
        board.post("late", 9)
    monkeypatch.setattr(cleanup, "LOG_SECONDS", 0)
    cleanup.prune_log()
    mirrors.check_versions()
    assert players(board)[0] == "late"


def test_a_write_leaves_the_long_replay_of_a_big_board_to_the_worker(board, monkeypatch):
    monkeypatch.setattr(repair, "QUICK", 0)
    monkeypatch.setattr(repair, "QUICK_COMMITS", 2)
    with unmirrored():
        for score in range(10, 14):
            board.post("p0", score)
    assert board.post("p1", 20).standings[0].rank is None
    mirrors.check_versions()
    mirrors.repair_big()
    assert players(board)[:2] == ["p1", "p0"]


def test_a_big_board_is_refused_until_the_worker_has_rebuilt_it(board, redis, monkeypatch):
    monkeypatch.setattr(repair, "QUICK", 0)
    redis.flushall()
    with pytest.raises(Unavailable, match="being rebuilt"):
        board.standing("p0")
    mirrors.check_versions()
    mirrors.repair_big()
    assert board.standing("p0").me.rank == 6


def test_an_old_snapshot_brings_back_no_public_setting(board):
    async def public_board():
        return access.find_board(await access.identify(), board.slug)

    assert call(public_board)
    restore = snapshot()
    board.change(visibility="private")
    for _ in range(2):
        with pytest.raises(NotFound):
            call(public_board)
        restore()


def test_an_erased_name_that_an_old_snapshot_brings_back_goes_again(board, redis):
    board.game.put("p5", name="Erased Name")
    restore = snapshot()
    board.game.erase("p5")
    restore()
    mirrors.check_versions()
    assert players(board) == ["p4", "p3", "p2", "p1", "p0"]
    stored = (value for key in redis.scan_iter(_type="hash") for value in redis.hvals(key))
    assert not any(b"Erased Name" in value for value in stored)


def test_a_healthy_redis_never_looks_ahead_of_postgres(board, monkeypatch):
    stream, read = stream_of(board), catch_up.statuses
    before, scores = generations(stream), [10, 11]

    def read_between_commits(*args):
        with monkeypatch.context() as plainly:
            plainly.setattr(catch_up, "statuses", read)
            if scores:
                board.post("p0", scores.pop(0))
                found = read(*args)
                board.post("p0", scores.pop(0))
                return found
        return read(*args)

    monkeypatch.setattr(catch_up, "statuses", read_between_commits)
    assert repair.follows_log(stream)
    assert not scores and is_whole(stream) and generations(stream) == before


@pytest.mark.parametrize("commits_since", [0, 2, 3], ids=["ahead", "level", "behind"])
def test_what_a_restored_postgres_lacks_leaves_redis(board, commits_since):
    with lost_by_postgres():
        board.post("p0", 50)
        board.post("p1", 60)
    assert players(board)[0] == "p1"
    with unmirrored():
        for step in range(commits_since):
            board.post("p5", 6 + step)
    mirrors.check_versions()
    assert players(board) == ["p5", "p4", "p3", "p2", "p1", "p0"]


def test_an_id_from_before_a_restore_names_no_later_result(board):
    with lost_by_postgres():
        lost = board.post("p0", 50)
    later = board.post("p1", 60)
    assert later.id != lost.id
    with pytest.raises(NotFound):
        board.void(lost)
    assert board.table()[:2] == [(1, "p1", 60), (2, "p5", 5)]
