import pytest
from django.db import DataError, transaction

from boards.models import Game, prepared, sql

RENAME = "UPDATE boards_game SET title = $2 FROM pg_sleep(0.05) WHERE id = $1"


@pytest.fixture(autouse=True)
def every_send_overlaps(monkeypatch):
    monkeypatch.setattr(prepared, "WORTH_OVERLAPPING", 0)


def title(game):
    return Game.objects.get(id=game.id).title


def test_every_later_query_sees_a_statement_that_was_not_waited_for(game):
    with transaction.atomic(), sql.overlapping():
        sql.send(RENAME, game.id, "one")
        assert title(game) == "one"
        sql.send(RENAME, game.id, "two" * 1_000_000)
        assert sql.rows("SELECT length(title) FROM boards_game WHERE id = $1", game.id) == [(3_000_000,)]
        sql.send(RENAME, game.id, "three")
    assert title(game) == "three"


@pytest.mark.parametrize("then", [lambda game: None, title, lambda game: sql.rows("SELECT 1")])
def test_its_error_undoes_the_transaction(game, then):
    before = title(game)
    with pytest.raises(DataError, match="division by zero"), transaction.atomic(), sql.overlapping():
        sql.send(RENAME, game.id, "lost")
        sql.send("SELECT 1 / $1::int", 0)
        then(game)
    assert title(game) == before
