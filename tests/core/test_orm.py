"""A save() or delete() from any Django code reaches the boards."""

from datetime import timedelta

import pytest
from django.db import transaction

from boards.ledger import games
from boards.models import ApiKey, ArchiveBlock, Board, Entry, Game, NameWord, Player, Stream, Submission
from boards.rules.errors import Conflict, Invalid, NotFound, Unauthorized
from boards.rules.selection import VOIDED
from boards.standings import access, friends
from tests.core.driver import ADMIN, call, run_jobs
from tests.fixtures import NOON


@pytest.fixture
def board(game, clock):
    board = game.board(keep="sum")
    board.post("ann", 20, name="Ann", country="DE")
    board.post("bob", 10)
    yield board
    assert game.faults() == []


def player(id):
    return Player.objects.get(external_id=id)


def save(instance, **fields):
    for name, value in fields.items():
        setattr(instance, name, value)
    instance.save()


def test_a_new_player_and_result(board):
    cy = Player.objects.create(game_id=board.game.id, external_id="cy", name="Cy", country="ger", friends=["bob"])
    Submission.objects.create(board_id=board.id, player=cy, score=30, at=NOON)
    board.post("dee", 1)
    assert board.table("weekly", "country:DE") == [(1, "cy", 30), (2, "ann", 20)]
    rows = call(friends.friends, access.organiser(board.game.id), board.view(), "cy")
    assert [row.name for row in rows] == ["Cy", "bob"]


def test_a_changed_player(board):
    save(player("ann"), external_id="anna", name="Anna", country="FR")
    assert [(row.player, row.name) for row in board.rows("weekly", "country:FR")] == [("anna", "Anna")]
    assert list(NameWord.objects.values_list("word", flat=True)) == ["anna"]
    with pytest.raises(NotFound):
        board.standing("ann")
    save(player("anna"), banned=True)
    assert board.table() == [(1, "bob", 10)]
    save(player("anna"), banned=False)
    assert board.standing("anna").me.rank == 1


def test_a_cleared_attribute_is_dropped(board):
    save(player("ann"), attributes={"club": None, "region": "north"})
    assert player("ann").attributes == {"region": "north"}


def test_a_deleted_player_cannot_be_saved_back(board):
    stale = player("ann")
    Player.objects.filter(external_id="ann").delete()
    assert (board.table(), Submission.objects.count()) == ([(1, "bob", 10)], 1)
    with pytest.raises(Invalid, match="erased"):
        stale.save()


def test_a_changed_result(board):
    result = Submission.objects.get(score=20)
    save(result, score=5, player=player("bob"))
    assert board.scores() == {"bob": 15}
    save(result, at=NOON - timedelta(days=7))
    assert (board.scores("weekly"), board.scores("2026-W22")) == ({"bob": 10}, {"bob": 5})
    save(result, state=VOIDED)
    assert board.scores() == {"bob": 10}


def test_deleted_results(board):
    Submission.objects.get(score=20).delete()
    assert board.scores() == {"bob": 10}
    Submission.objects.all().delete()
    assert board.scores() == {}


def test_a_rolled_back_save_shows_nowhere(board):
    with transaction.atomic():
        save(player("ann"), banned=True)
        save(Board.objects.get(), slug="other")
        transaction.set_rollback(True)
    board.post("bob", 1)
    assert board.scores() == {"ann": 20, "bob": 11}


@pytest.mark.parametrize(
    ("model", "fields", "cause"),
    [
        (Player, {"country": "Atlantis"}, "country"),
        (Player, {"external_id": "ann@example.com"}, "e-mail"),
        (Player, {"attributes": {"level": 3}}, "attributes"),
        (Player, {"friends": ["a\nb"]}, "friends"),
        (Submission, {"tiebreakers": [1]}, "tiebreakers"),
        (Submission, {"at": NOON + timedelta(days=1)}, "at must"),
        (Board, {"slug": "Not a slug"}, "slug"),
        (Board, {"rules": {"title": "T", "keep": "sum", "shards": 0}}, "shards"),
        (Board, {"rules": {"title": "T", "keep": "sum", "segments": ["a:b"]}}, "segments"),
        (Board, {"rules": {"title": "T", "keep": "most"}}, "keep"),
    ],
)
def test_bad_values_are_refused(board, model, fields, cause):
    with pytest.raises(Invalid, match=cause):
        save(model.objects.all()[0], **fields)


def test_boards_and_games_are_made_by_the_ledger(board):
    with pytest.raises(Invalid, match="put_board"):
        Board.objects.create(game_id=board.game.id, slug="new", rules={"title": "New"})
    with pytest.raises(Invalid, match="create_game"):
        Game.objects.create(slug="new", title="New", directory=Stream.objects.create())


def test_a_changed_board(board):
    row = Board.objects.get()
    board.slug = "renamed"
    save(row, slug="renamed", rules=row.rules | {"schedules": ["daily"]})
    run_jobs()
    assert (board.view().period.key, board.scores()) == ("2026-06-03", {"ann": 20, "bob": 10})
    with pytest.raises(Conflict, match="keep"):
        save(row, rules=row.rules | {"keep": "best"})


def test_rules_left_out_of_update_fields_stay(board):
    row = Board.objects.get()
    row.rules["schedules"] = []
    row.save(update_fields=["slug"])
    assert board.scores("weekly") == {"ann": 20, "bob": 10}


def test_a_deleted_board(board, clock):
    clock.shift(timedelta(days=7))
    board.game.work()
    assert ArchiveBlock.objects.exists()
    Board.objects.get().delete()
    with pytest.raises(NotFound):
        board.view()
    run_jobs()
    assert [model.objects.count() for model in (Submission, Entry, ArchiveBlock, Stream)] == [0, 0, 0, 1]


def test_keys(game):
    key = games.create_key(game.id, "admin", ADMIN)
    assert call(access.identify, key).scope == "admin"
    save(ApiKey.objects.get(), scope="read")
    assert call(access.identify, key).scope == "read"
    ApiKey.objects.get().delete()
    with pytest.raises(Unauthorized):
        call(access.identify, key)
