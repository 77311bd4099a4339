from contextlib import contextmanager

import pytest

from tests.api.client import minutes, ok, unique
from tests.rpc.client import status_of


@pytest.fixture
def watch(rpc):
    @contextmanager
    def watching(board, **fields):
        frames = rpc("Watch", board, **fields)
        yield frames
        frames.cancel()

    return watching


def test_a_snapshot_then_diffs_of_what_is_posted_over_http(watch, board, stranger):
    board.fill({"ada": 30, "bo": 20, "cy": 10})
    with watch(board.by(stranger), limit=2) as frames:
        first = next(frames)
        assert (first.snapshot.total, [row.player for row in first.snapshot.rows]) == (3, ["ada", "bo"])
        board.post("ada", 35)
        second = next(frames)
        assert second.diff.base == first.version
        assert [(row.player, row.position, row.delta) for row in second.diff.rows] == [("ada", 1, "5")]
        board.post("cy", 25)
        third = next(frames).diff
        assert [(row.player, row.position, row.HasField("delta")) for row in third.rows] == [("cy", 2, False)]
        assert third.removed == ["bo"]


def test_nothing_is_sent_during_a_freeze(watch, board):
    board.contest(freezes_at=minutes(-10))
    with watch(board) as frames:
        assert next(frames).snapshot.frozen
        board.post("hidden", 9)
        board.post("ada", 1, at=minutes(-20))
        assert [(row.player, row.rank) for row in next(frames).diff.rows] == [("ada", 1)]


def test_a_private_board_needs_a_credential_for_as_long_as_the_watch_lasts(watch, game, stranger):
    board, player = game.admin.board(visibility="private"), unique("p")
    with watch(board.by(stranger)) as frames:
        assert status_of(frames.__next__)[0] == "NOT_FOUND"
    with watch(board.by(game.submit.as_player(player))) as frames:
        assert next(frames).HasField("snapshot")
        ok(game.submit.send("DELETE", f"/player-tokens/{player}"))
        assert status_of(frames.__next__)[0] == "UNAUTHENTICATED"


def test_deleting_the_board_ends_the_watch(watch, board):
    with watch(board) as frames:
        next(frames)
        ok(board.send("DELETE", ""))
        assert status_of(lambda: list(frames))[0] == "NOT_FOUND"
