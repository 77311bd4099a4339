import pytest

from tests.api.client import Board, ok, refusal, unique


def test_a_new_board_has_the_defaults(admin):
    board = Board(admin, unique("plain"))
    response = board.send("PUT", "", {})
    assert response.status_code == 201
    assert {
        "title": board.slug,
        "columns": [{"name": "Score", "order": "desc", "kind": "integer", "places": 0, "min": None, "max": None}],
        "keep": "best",
        "ties": "first",
        "schedules": ["all-time", "weekly"],
        "timezone": "UTC",
        "segments": ["country"],
        "visibility": "public",
        "shards": 1,
    }.items() <= response.json().items()


def test_a_change_leaves_absent_fields_alone(admin, stranger):
    board = admin.board(visibility="private", keep="latest")
    before = board.get("")
    response = board.send("PUT", "", {"title": "Night league"})
    assert (response.status_code, response.json()) == (200, before | {"title": "Night league"})
    refusal(board.by(stranger).send("GET", "/top"), 404)


def test_a_reply_can_be_sent_back(admin):
    board = admin.board(columns=[{"kind": "duration", "places": 2, "min": "0:30"}], screening={"max_gain": 1.5})
    assert ok(board.send("PUT", "", board.get(""))) == board.get("")


def test_only_an_admin_sees_the_anti_cheat_rules(game, stranger):
    board = game.admin.board(screening={"max_score": 500})
    assert board.get("")["screening"]["max_score"] == "500"
    assert not any("screening" in board.by(caller).get("") for caller in (stranger, game.read, game.submit))
    assert not any("screening" in listed for listed in ok(game.submit.send("GET", "/boards"))["boards"])


@pytest.mark.parametrize("change", [{"keep": "sum"}, {"ties": "shared"}, {"columns": [{"order": "asc"}]}])
def test_the_meaning_of_stored_results_cannot_change(board, change):
    board.post("ada", 1)
    assert next(iter(change)) in refusal(board.send("PUT", "", change), 409)


def test_a_slug_that_is_used_again_starts_empty(board):
    board.post("ada", 80, match="one")
    ok(board.send("DELETE", ""))
    refusal(board.send("GET", "/top"), 404)
    ok(board.send("PUT", "", {}))
    assert not board.post("ada", 2, match="one")["duplicate"]
    assert board.table("player", "score") == [("ada", "2")]


def test_the_list_holds_the_games_own_boards(game, rival):
    own, other = game.admin.board(visibility="private"), rival.admin.board()
    slugs = {board["slug"] for board in ok(game.read.send("GET", "/boards"))["boards"]}
    assert own.slug in slugs
    assert other.slug not in slugs
