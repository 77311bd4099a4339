import pytest

from tests.api.client import ok, refusal, unique


def test_absent_fields_stay_and_null_clears_one(admin):
    player, avatar = unique("p"), "https://cdn.example.com/a.png"
    admin.put_player(player, name="Nova", country="Kosovo", avatar=avatar, attributes={"clan": "red", "tier": "2"})
    changed = admin.put_player(player, country=None, attributes={"tier": None, "platform": "pc"})
    assert (changed["name"], changed["country"], changed["avatar"]) == ("Nova", None, avatar)
    assert changed["attributes"] == {"clan": "red", "platform": "pc"}


@pytest.mark.parametrize("player", ["batch", "clan/red ü?#%2F", "<b>'\"", "{tag}:1", "名人/"])
def test_any_printable_id_can_move_to_another_country(admin, board, player):
    board.post(player, 5, country="PE")
    admin.put_player(player, country="IN", name="खिलाड़ी 9")
    assert board.table("player", "name", segment="country:IN") == [(player, "खिलाड़ी 9")]
    assert board.table("player", segment="country:PE") == []


def test_a_ban_its_lifting_and_an_erasure_reach_every_view(admin, board):
    cheat, honest = unique("cheat"), unique("honest")
    board.fill({cheat: 5000, honest: 40}, country="FI")
    admin.put_player(honest, friends=[cheat])

    def assert_table(*players):
        for view in ({"period": "all-time"}, {"period": "weekly"}, {"segment": "country:FI"}):
            assert board.table("player", **view) == list(players)
            assert board.get("/rank", player=honest, **view)["me"]["rank"] == len(players)
            assert len(board.get("/friends", player=honest, **view)["rows"]) == len(players)
            assert board.send("GET", "/rank", player=cheat, **view).is_success == (cheat in players)

    admin.put_player(cheat, banned=True)
    assert_table(honest)
    admin.put_player(cheat, banned=False)
    assert_table(cheat, honest)
    ok(admin.send("DELETE", f"/players/{cheat}"))
    assert_table(honest)
    assert [record["player"] for record in board.get("/scores")["results"]] == [honest]
    refusal(admin.send("DELETE", f"/players/{cheat}"), 404)


@pytest.mark.parametrize("field", ["banned", "name_locked"])
def test_a_submit_key_cannot_moderate(game, field):
    player = unique("p")
    assert "admin" in refusal(game.submit.send("PUT", f"/players/{player}", {field: True}), 403)
    [reply] = ok(game.submit.send("POST", "/players/batch", {"players": [{"player": player, field: True}]}))["results"]
    assert reply["error"]["status"] == 403
    assert game.admin.put_player(player)[field] is False


def test_a_locked_name_outlasts_what_the_game_sends(game, board):
    player = unique("p")
    game.admin.put_player(player, name="Polite", name_locked=True)
    game.submit.put_player(player, name="Rude")
    board.by(game.submit).post(player, 1, name="Rude")
    assert board.table("name") == ["Polite"]


def test_a_bad_player_in_a_batch_fails_alone(admin):
    player = unique("p")
    players = [{"player": player, "name": "One"}, {"player": player, "country": "Atlantis"}, {"name": "No id"}]
    first, second, third = ok(admin.send("POST", "/players/batch", {"players": players}))["results"]
    assert first["name"] == "One"
    assert "country" in second["error"]["detail"]
    assert "player" in third["error"]["detail"]
