from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from django.db import connection

from boards.ledger import archive, jobs
from boards.models import ArchiveBlock, Job, sql
from boards.rules.errors import Conflict
from tests.core.driver import run_jobs


class PowerCut(BaseException):
    pass


def cut_power(*_):
    raise PowerCut


def test_writes_and_reads_stay_right_during_a_refold(game, big):
    board = game.board(schedules=["all-time"], keep="sum")
    receipts = [board.post(f"p{n % 6}", 1) for n in range(12)]
    expected = {f"p{n}": 2 for n in range(6)}
    board.change(shards=3)
    [job] = jobs.unfinished()
    progress = []
    for n in range(6):
        board.post(f"p{n}", 10)
        board.void(receipts[5 - n])
        expected[f"p{n}"] += 10
        expected[f"p{5 - n}"] -= 1
        assert jobs.advance(job.id, 0)
        assert (board.scores(), board.view().ranking.stream.shards, game.faults()) == (expected, 1, [])
        progress.append(Job.objects.get(id=job.id).percent)
    assert progress == sorted(set(progress))
    run_jobs()
    assert (board.scores(), board.view().ranking.stream.shards, game.faults()) == (expected, 3, [])


def test_a_refold_step_that_was_not_noted_is_safely_repeated(game, big, monkeypatch):
    board = game.board(schedules=["all-time"], keep="sum")
    board.post_all([board.result("ann", 1) for _ in range(5)])
    board.change(shards=2)
    with monkeypatch.context() as patch, pytest.raises(PowerCut):
        patch.setattr(jobs, "checkpoint", cut_power)
        jobs.run_next()
    run_jobs()
    assert (board.scores(), board.view().ranking.stream.shards, game.faults()) == ({"ann": 5}, 2, [])


def test_an_interrupted_archive_is_finished_later(game, clock, monkeypatch):
    monkeypatch.setattr(archive, "BLOCKS_PER_STEP", 1)
    board = game.board(schedules=["daily"])
    board.post_all([board.result(f"p{n}", n) for n in range(600)])
    before = board.table()
    clock.shift(timedelta(days=1))
    for _ in range(3):
        game.tick()
    with monkeypatch.context() as patch, pytest.raises(PowerCut):
        patch.setattr(jobs, "checkpoint", cut_power)
        jobs.run_next()
    assert (ArchiveBlock.objects.count(), board.is_final("2026-06-03")) == (1, False)
    assert board.table("2026-06-03") == before
    run_jobs()
    assert (board.is_final("2026-06-03"), board.table("2026-06-03"), game.faults()) == (True, before, [])


@pytest.fixture
def failing(game, monkeypatch):
    def make(error):
        def step(job):
            job.done = 5
            raise error

        monkeypatch.setitem(jobs.HANDLERS, "failing", step)
        return jobs.enqueue(game.id, "failing", "Failing", None, {})

    return make


def test_a_job_that_fails_is_tried_again_later(failing, clock):
    job = failing(ValueError("no luck"))
    assert (jobs.run_next(), jobs.run_next()) == (True, False)
    job.refresh_from_db()
    assert (job.error, job.done, job.finished_at) == ("no luck", 0, None)
    clock.shift(30)
    assert jobs.run_next()


def test_a_job_that_is_refused_ends_with_the_reason(failing):
    job = failing(Conflict("not so"))
    jobs.run_next()
    job.refresh_from_db()
    assert (job.error, job.percent) == ("not so", 100)


def test_one_process_has_a_job_at_a_time(failing):
    job = failing(Conflict("not so"))
    with ThreadPoolExecutor(1) as other:
        with sql.exclusive("job", job.id):
            assert not other.submit(jobs.run_next).result()
        assert other.submit(jobs.run_next).result()
        other.submit(lambda: connection.close()).result()
