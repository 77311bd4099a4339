"""Differences are planted with update() and plain Redis commands, which the ledger does not see."""

from datetime import timedelta

import pytest

from boards.mirror import connection
from boards.models import ArchiveBlock, ArchiveSegment, Entry, Player, Submission, sql


@pytest.fixture
def board(game, clock):
    board = game.board(schedules=["daily"])
    board.post("ann", 20, country="DE")
    board.post("bob", 10)
    assert game.faults() == []
    return board


def key(board, name):
    [found] = connection.client().keys(f"*{board.view().ranking.stream.token}*:{name}")
    return found


PLANTED = {
    "score": (lambda _: Submission.objects.filter(score=20).update(score=21), "entry of 'ann' differs"),
    "lost entry": (lambda _: Entry.objects.filter(segments="").delete(), "entry of 'bob' differs"),
    "lost player": (lambda _: sql.rows("DELETE FROM boards_player WHERE external_id = 'bob'"), "belong to no player"),
    "name": (lambda _: Player.objects.update(name="Other"), "the players of"),
    "lost member": (lambda board: connection.client().zpopmin(key(board, "z")), "Redis differs"),
    "extra member": (lambda board: connection.client().zadd(key(board, "z"), {"x": 0}), "Redis differs"),
    "lost segment": (lambda board: connection.client().delete(key(board, "zcountry:DE")), "Redis differs"),
    "wrong value": (lambda board: connection.client().hset(key(board, "h0"), "1", "x"), "Redis differs"),
    "flush": (lambda _: connection.client().flushall(), "Redis differs"),
}
PLANTED_IN_ARCHIVE = {
    "lost block": lambda: ArchiveBlock.objects.filter(segment="").delete(),
    "lost segment block": lambda: ArchiveBlock.objects.filter(segment="country:DE").delete(),
    "rank": lambda: ArchiveBlock.objects.update(better=1),
    "total": lambda: ArchiveSegment.objects.update(total=7),
    "lost entry": lambda: Entry.objects.filter(segments="country:DE").delete(),
}


@pytest.mark.parametrize("kind", PLANTED)
def test_a_difference_is_found(board, kind):
    plant, words = PLANTED[kind]
    plant(board)
    assert words in " ".join(board.game.faults())


@pytest.mark.parametrize("kind", PLANTED_IN_ARCHIVE)
def test_a_difference_in_an_archive_is_found(board, clock, kind):
    clock.shift(timedelta(days=1))
    board.game.work()
    assert board.game.faults() == []
    PLANTED_IN_ARCHIVE[kind]()
    assert board.game.faults() == [f"{board.slug}, 2026-06-03: the archive differs from the entries"]


def test_an_empty_ranking_that_redis_has_lost_is_no_difference(game):
    game.board()
    connection.client().flushall()
    assert game.faults() == []


def test_a_ranking_that_awaits_a_rebuild_is_named(board):
    connection.client().hset(key(board, "z")[:-2], "dirty", 1)
    assert board.game.faults() == [f"{board.slug}, 2026-06-03: Redis has every value, but not under a valid version"]
