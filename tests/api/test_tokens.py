from datetime import UTC, datetime, timedelta
from urllib.parse import parse_qs, urlsplit

import pytest

from tests.api.client import ok, refusal, unique
from tests.harness.site import wait_for


@pytest.fixture
def player():
    return unique("player")


@pytest.fixture
def private(admin, player):
    board = admin.board(visibility="private")
    board.fill({"ada": 9, player: 4})
    return board


def test_a_token_opens_private_boards_and_the_players_own_friends(game, private, player):
    game.submit.put_player(player, friends=["ada"])
    board = private.by(game.submit.as_player(player))
    assert board.table("player") == ["ada", player]
    assert len(board.get("/friends", player=player)["rows"]) == 2
    assert board.get("/me")["score"] == "4"
    refusal(board.send("GET", "/friends", player="ada"), 403)


def test_the_reply_has_a_link_to_the_board_and_the_time_of_expiry(site, admin, private, player):
    reply = ok(admin.send("POST", "/player-tokens", {"player": player, "board": private.slug, "expires_in": 7200}))
    assert reply["url"].startswith(f"{site.url}/b/{private.slug}/?token=")
    assert parse_qs(urlsplit(reply["url"]).query)["token"] != [reply["token"]]
    left = datetime.fromisoformat(reply["expires_at"]) - datetime.now(UTC)
    assert timedelta(minutes=115) < left <= timedelta(minutes=120)


def test_a_token_expires(admin, private, player):
    board = private.by(admin.as_player(player, expires_in=1))
    wait_for(lambda: not board.send("GET", "/top").is_success)
    assert "expired" in refusal(board.send("GET", "/top"), 401)


def test_revoking_ends_one_players_tokens_and_a_new_one_works(admin, private, player):
    old, bystander = admin.as_player(player), admin.as_player("ada")
    ok(private.by(old).send("GET", "/top"))
    ok(admin.send("DELETE", f"/player-tokens/{player}"))
    assert "revoked" in refusal(private.by(old).send("GET", "/top"), 401)
    assert private.by(bystander).get("/me")["player"] == "ada"
    assert private.by(admin.as_player(player)).get("/me")["player"] == player


def test_a_ban_ends_a_token(admin, private, player):
    holder = admin.as_player(player)
    admin.put_player(player, banned=True)
    refusal(private.by(holder).send("GET", "/top"), 401)


def test_an_erased_players_token_is_not_inherited_with_the_id(admin, private, player):
    holder = admin.as_player(player)
    ok(admin.send("DELETE", f"/players/{player}"))
    private.post(player, 1)
    refusal(private.by(holder).send("GET", "/me"), 401)


def test_an_altered_token_is_refused(admin, private, player):
    claims, signature = admin.as_player(player).credential.split(".")
    other_claims = admin.as_player("ada").credential.split(".")[0]
    for token in (f"{other_claims}.{signature}", claims, f"{claims}.", "lbp_", "lbp_.."):
        assert "not valid" in refusal(private.by(admin.holding(token)).send("GET", "/top"), 401)
