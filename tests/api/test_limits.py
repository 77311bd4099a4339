"""Each limit admits its stated value and refuses the next."""

import json

import pytest

from boards.rules import limits
from tests.api.client import ok, refusal, unique


def nested(depth):
    return json.loads('{"a":' * (depth - 1) + "{}" + "}" * (depth - 1))


def test_body_size(board):
    body = b'{"player": "ada", "score": 1}'.ljust(limits.BODY_BYTES)
    ok(board.send("POST", "/scores", body))
    assert f"{limits.BODY_BYTES:,}" in refusal(board.send("POST", "/scores", body + b" "), 413)


def test_metadata_size_and_nesting(board):
    longest = "x" * (limits.METADATA_BYTES - len('{"a":""}'))
    board.post("ada", 1, metadata={"a": longest})
    board.post("ada", 1, metadata=nested(limits.METADATA_DEPTH))
    assert "2,048 bytes" in refusal(board.offer("ada", 1, metadata={"a": longest + "x"}), 422)
    assert "16 deep" in refusal(board.offer("ada", 1, metadata=nested(limits.METADATA_DEPTH + 1)), 422)


@pytest.mark.parametrize("depth", [500, 5_000, 20_000, 50_000, 1_000_000])
def test_very_deep_nesting_is_refused_in_any_field(board, depth):
    deep = b"[" * depth + b"]" * depth
    for result in (b'{"player":"a","score":%s}' % deep, b'{"player":"a","score":1,"metadata":{"a":%s}}' % deep):
        refusal(board.send("POST", "/scores", result), 422)
        batch = board.send("POST", "/scores/batch", b'{"scores":[%s]}' % result)
        assert (batch.json()["results"][0]["error"] if batch.is_success else batch.json())["status"] == 422


def test_batch_and_page_size(board):
    results = [{"player": f"crowd-{n}", "score": n} for n in range(limits.BATCH + 1)]
    assert "1,000" in refusal(board.send("POST", "/scores/batch", {"scores": results}), 413)
    assert board.get("/top")["total"] == 0
    assert len(board.batch(results[:-1])) == limits.BATCH
    assert len(board.table("rank")) == 100
    assert len(board.table("rank", limit=limits.PAGE_ROWS)) == limits.PAGE_ROWS
    assert "1,000" in refusal(board.send("GET", "/top", limit=limits.PAGE_ROWS + 1), 422)
    assert len(board.get("/rank", player="crowd-0", around=limits.AROUND)["rows"]) == 2 * limits.AROUND + 1
    assert "50" in refusal(board.send("GET", "/rank", player="crowd-0", around=limits.AROUND + 1), 422)


def test_player_batch_size(admin):
    players = [{"player": f"crowd-{n}"} for n in range(limits.BATCH + 1)]
    assert "1,000" in refusal(admin.send("POST", "/players/batch", {"players": players}), 413)
    assert len(ok(admin.send("POST", "/players/batch", {"players": players[:-1]}))["results"]) == limits.BATCH


def test_friends(admin, board):
    player, friends = unique("popular"), [f"pal-{n}" for n in range(limits.FRIENDS)]
    board.fill({friends[0]: 3, friends[-1]: 2, player: 1})
    admin.put_player(player, friends=friends)
    assert "5,000" in refusal(admin.send("PUT", f"/players/{player}", {"friends": [*friends, "ada"]}), 422)
    assert len(board.get("/friends", player=player)["rows"]) == 3


def test_an_error_does_not_echo_a_huge_input(board):
    assert len(refusal(board.offer("ada", 1, **{"x" * 100_000: 1}), 422)) < 1_000
