import asyncio
import gc
import sys

import pytest

from boards.ledger import commits, history
from boards.ledger.receipts import Receipt
from boards.ledger.results import Post, Result
from boards.models import Player, StreamChange
from boards.rules.errors import Conflict, Forbidden, Invalid, NotFound
from tests.core.driver import call


def together(game, posts):
    """Each as a request of its own, all in one commit."""

    async def send():
        return await asyncio.gather(*(commits.post(game.id, [post]) for post in posts), return_exceptions=True)

    return [answer[0] if isinstance(answer, list) else answer for answer in call(send)]


@pytest.fixture
def board(game):
    return game.board(schedules=["all-time"], keep="sum")


def test_a_refused_result_fails_alone(game, board):
    cases = [
        (board.result("ann", 2**63 - 1, match="one"), Receipt),
        (board.result("ann", 1), Invalid),
        (board.result("ann", 5, match="one"), Conflict),
        (board.result("new", "1.5"), Invalid),
        (board.result("new", 1, country="Atlantis"), Invalid),
        (board.result("new", 1, name="a\0b"), Invalid),
        (Post(board.id, Result("new", 1, match="m", replace=True)), Forbidden),
        (Post(0, Result("new", 1)), NotFound),
        (board.result("bob", 1, match="one"), Receipt),
        (board.result("bob", 1, match="one"), Receipt),
    ]
    changes = StreamChange.objects.filter(stream_id=board.view().ranking.stream.id)
    before = changes.count()
    assert list(map(type, together(game, [post for post, _ in cases]))) == [kind for _, kind in cases]
    assert changes.count() == before + 1
    assert (board.scores(), Player.objects.count(), game.faults()) == ({"ann": 2**63 - 1, "bob": 1}, 2, [])


def test_a_result_that_breaks_the_transaction_fails_alone(game, board, monkeypatch):
    def insert(rows, now, real=history.insert):
        real(rows, now)
        if any(row.score == 13 for row in rows):
            raise RuntimeError

    monkeypatch.setattr(history, "insert", insert)
    answers = together(game, [board.result("ann", score) for score in (1, 13, 100)])
    assert list(map(type, answers)) == [Receipt, RuntimeError, Receipt]
    assert (board.scores(), game.faults()) == ({"ann": 101}, [])


def test_a_match_replaced_twice_in_the_commit_that_made_it_counts_once(game, board):
    together(game, [board.result("ann", score, match="one", replace=True) for score in (1, 10, 100)])
    assert (board.scores(), game.faults()) == ({"ann": 100}, [])


def test_a_commit_leaves_nothing_big_to_the_garbage_collector(board):
    """It runs too seldom for that: an import's memory would grow with its file."""
    board.post("first", 1)
    gc.collect()
    gc.disable()
    try:
        board.post_all([board.result(f"p{n}", n, name=f"Player {n}") for n in range(1_000)])
        gc.set_debug(gc.DEBUG_SAVEALL)
        gc.collect()
        left = sum(map(sys.getsizeof, [*gc.garbage, *gc.get_referents(*gc.garbage)]))
    finally:
        gc.set_debug(0)
        gc.garbage.clear()
        gc.enable()
    assert left < 20_000
