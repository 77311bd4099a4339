from datetime import timedelta

import pytest

from boards import models
from boards.ledger import boards
from boards.mirror import connection
from boards.rules.board import BoardFields
from boards.rules.errors import Conflict, NotFound
from boards.standings import access
from tests.core.driver import ADMIN, Game, call, run_jobs
from tests.fixtures import NOON

MEANINGS = [{"keep": "sum"}, {"ties": "shared"}, {"timezone": "Asia/Tokyo"}, {"columns": [{"order": "asc"}]}]


def test_what_results_mean_changes_only_while_there_are_none(game):
    empty, played = game.board(), game.board()
    played.post("ann", 1)
    for change in MEANINGS:
        empty.change(**change)
        with pytest.raises(Conflict, match=next(iter(change))):
            played.change(**change)
    for player, score in (("ann", 1), ("ann", 1), ("bob", 2), ("cy", 1)):
        empty.post(player, score)
    assert empty.table("weekly") == [(1, "cy", 1), (2, "ann", 2), (2, "bob", 2)]
    assert played.change(columns=[{"name": "Points", "max": 5}]).rules.columns[0].name == "Points"


def test_a_new_schedule_counts_the_history(game, clock):
    board = game.board(schedules=["all-time"])
    board.post("ann", 1)
    board.post("bob", 2, at=NOON - timedelta(days=7))
    board.change(schedules=["weekly"])
    assert board.scores() == {"ann": 1}
    board.post("cy", 3, at=NOON - timedelta(days=7))
    run_jobs()
    assert board.scores("2026-W22") == {"bob": 2, "cy": 3}
    board.change(schedules=["all-time"])
    assert board.scores() == {"ann": 1, "bob": 2, "cy": 3}
    assert game.faults() == []


def test_a_new_segment_sorts_the_players_already_there(game):
    board = game.board()
    board.post("ann", 1, attributes={"region": "north"})
    board.post("bob", 2, attributes={"region": "south"})
    board.change(segments=["region"])
    assert board.table("all-time", "region:north") == [(1, "ann", 1)]
    game.put("bob", attributes={"region": "north"})
    assert board.table("weekly", "region:north") == [(1, "bob", 2), (2, "ann", 1)]


def test_a_slug_belongs_to_one_game(game):
    with pytest.raises(Conflict, match="taken"):
        boards.put_board(Game().id, game.board().slug, BoardFields(), ADMIN)


def test_a_change_is_noticed_between_two_flushes(game):
    board = game.board()
    connection.client().flushall()
    assert access.find_board(call(access.identify), board.slug)
    board.change(visibility="private")
    connection.client().flushall()
    with pytest.raises(NotFound):
        access.find_board(call(access.identify), board.slug)


def test_a_deleted_board_leaves_nothing_and_frees_its_slug(game, clock, big):
    board = game.board(schedules=["daily"], screening={"max_per_minute": 99})
    board.post_all([board.result(f"p{n}", n, at=NOON - timedelta(days=n)) for n in range(5)])
    clock.shift(timedelta(hours=1))
    game.work()
    tokens = list(models.Stream.objects.filter(ranking__isnull=False).values_list("token", flat=True))
    assert models.ArchiveBlock.objects.exists()

    board.delete()
    with pytest.raises(NotFound):
        board.post("p1", 1)
    successor, _ = boards.put_board(game.id, board.slug, BoardFields(schedules=()), ADMIN)
    run_jobs()
    assert list(models.Board.objects.values_list("id", flat=True)) == [successor.id]
    for table in ("Submission", "Entry", "Period", "Ranking", "ArchiveBlock", "ArchiveSegment", "Pace"):
        assert not getattr(models, table).objects.exists(), table
    assert models.Stream.objects.count() == 1
    assert [connection.client().keys(f"*{token}*") for token in tokens] == [[]]
