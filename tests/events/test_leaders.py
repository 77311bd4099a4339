from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connection
from django.utils import timezone

from boards.events.duties import notice_leaders
from boards.ledger import jobs, podium
from boards.mirror import connection as redis
from tests.events.steps import DAY, HOUR, MINUTE, data


def leaders(game, **options):
    notice_leaders()
    return [(told["period"], told.get("player"), told.get("previous")) for told in data(game, "leader", **options)]


@pytest.mark.parametrize("shards", [1, 3])
def test_a_leader_is_told_once_and_again_only_when_passed(game, clock, shards):
    board = game.board(schedules=["all-time"], shards=shards, ties="shared")
    assert leaders(game) == []
    board.post("ada", 1000, name="Ada")
    assert leaders(game) == [("all-time", "ada", None)]
    assert data(game, "leader")[0].items() >= {"name": "Ada", "score": "1000", "display": "1,000"}.items()
    board.post("ada", 2000)
    board.post("bob", 2000)
    assert len(leaders(game)) == 1
    board.post("bob", 2001)
    assert leaders(game)[1:] == [("all-time", "bob", "ada")]


def test_each_period_has_its_own_leader_and_old_periods_have_none(game, clock):
    board = game.board()
    board.post("ada", 9, at=timezone.now() - 30 * DAY)
    board.post("bob", 5)
    assert sorted(leaders(game)) == [("2026-W23", "bob", None), ("all-time", "ada", None)]


def test_a_void_or_a_ban_passes_the_lead_on(game):
    board = game.board(schedules=["all-time"])
    receipts = [board.post(player, score) for player, score in (("cy", 1), ("bob", 2), ("ada", 3))]
    notice_leaders()
    board.void(receipts[2])
    assert leaders(game)[-1] == ("all-time", "bob", "ada")
    game.put("bob", banned=True)
    assert leaders(game)[1:] == [("all-time", None, "ada"), ("all-time", "cy", None)]


def test_unofficial_entrants_do_not_lead(game, monkeypatch):
    monkeypatch.setattr(podium, "AT_A_TIME", 2)
    board = game.board(schedules=[])
    board.contest(starts_at=-HOUR, ends_at=HOUR)
    board.entrants({f"guest{n}": False for n in range(3)})
    board.post_all([board.result(f"guest{n}", 100) for n in range(3)])
    assert leaders(game) == []
    board.post("ada", 1)
    assert leaders(game) == [("cup", "ada", None)]


def test_a_hidden_leader_is_told_only_when_the_freeze_lifts(game, clock):
    board = game.board(schedules=[])
    board.contest(starts_at=-HOUR, ends_at=HOUR, freezes_at=MINUTE)
    board.post("ada", 1)
    board.post("ahead", 2, at=timezone.now() + 2 * MINUTE)
    assert leaders(game) == [("cup", "ada", None)]
    clock.shift(5 * MINUTE)
    board.post("bob", 3)
    assert len(leaders(game, live=True)) == 1
    board.contest(freezes_at=None)
    assert leaders(game, live=True)[1:] == [("cup", "bob", "ada")]


def test_a_freeze_that_is_dated_back_withholds_the_leaders_told_since(game):
    board = game.board(schedules=[])
    board.contest(starts_at=-HOUR, ends_at=HOUR)
    board.post("ada", 1)
    notice_leaders()
    board.contest(freezes_at=-MINUTE)
    assert data(game, "leader") == [{"period": "cup", "withheld": "freeze"}]


def test_an_import_tells_only_who_leads_at_its_end(game):
    board = game.board(schedules=["all-time"])
    job = jobs.enqueue(game.id, "import", "Importing", board.id, {})
    for score, player in enumerate(["ada", "bob", "cy"]):
        board.post(player, score)
        assert leaders(game) == []
    job.delete()
    assert leaders(game) == [("all-time", "cy", None)]


def test_a_flush_of_redis_neither_repeats_nor_loses_a_leader(game):
    board = game.board(schedules=["all-time"])
    board.post("ada", 1)
    notice_leaders()
    board.post("bob", 2)
    redis.client().flushall()
    notice_leaders()
    assert board.scores() == {"bob": 2, "ada": 1}
    assert leaders(game) == [("all-time", "ada", None), ("all-time", "bob", "ada")]


def test_several_workers_tell_each_leader_once(game):
    board = game.board(schedules=["all-time"])

    def look(_):
        with connection.temporary_connection():
            notice_leaders()

    with ThreadPoolExecutor(3) as workers:
        for n in range(5):
            board.post(f"p{n}", n)
            list(workers.map(look, range(3)))
    assert [told["player"] for told in data(game, "leader")] == [f"p{n}" for n in range(5)]
