from datetime import UTC, datetime, timedelta

import grpc
import pytest

from boards.rules import limits
from tests.api.client import Game, minutes, unique
from tests.rpc.client import status_of

ADA = {"player": "ada", "score": "5"}


def as_json(row):
    """A row as the JSON API spells it."""
    fields = {field.name: value for field, value in row.ListFields()}
    reached = row.reached_at.ToDatetime(UTC).isoformat().replace("+00:00", "Z")
    absent = dict.fromkeys(["rank", "country", "avatar", "movement"])
    return absent | fields | {"tiebreakers": list(row.tiebreakers), "reached_at": reached}


def test_every_field_of_a_result_is_stored_exactly(rpc, game):
    board = game.admin.board(columns=[{}, {"kind": "duration", "places": 3}], segments=["platform"])
    player, at = unique("p"), datetime.now(UTC) - timedelta(seconds=1)
    result = {"player": player, "score": str(2**63 - 3), "bonus": "2", "tiebreakers": ["1:29.179"], "at": at}
    result |= {"name": "Zoë", "country": "GER", "attributes": {"platform": "pc"}, "metadata": {"map": "dunes"}}
    receipt = rpc("Submit", board.by(game.submit), result=result)

    assert {(one.rank, one.score, *one.tiebreakers) for one in receipt.standings} == {(1, str(2**63 - 1), "89.179")}
    [record] = board.get("/scores")["results"]
    assert (record["id"], datetime.fromisoformat(record["at"]), record["metadata"]) == (
        receipt.id,
        at,
        {"map": "dunes"},
    )
    assert board.table("name", "country", segment="platform:pc") == [("Zoë", "DE")]


def test_a_match_counts_once_over_both_protocols(rpc, game):
    board = game.admin.board(keep="sum")
    first = board.post("ada", 5, match="m")
    again = rpc("Submit", board, result=ADA | {"match": "m"})
    assert (again.id, again.duplicate) == (first["id"], True)
    code, detail = status_of(lambda: rpc("Submit", board, result=ADA | {"match": "m", "score": "6"}))
    assert (code, "match" in detail) == ("FAILED_PRECONDITION", True)
    assert board.table("score") == ["5"]


def test_anti_cheat_rules_apply(rpc, game):
    board = game.admin.board(screening={"max_score": 4})
    assert "highest plausible" in rpc("Submit", board, result=ADA).held
    assert board.table("player") == []


def test_a_bad_result_in_a_batch_fails_alone(rpc, board):
    scores = [ADA, ADA | {"score": "1.5"}, {}, ADA | {"at": {"seconds": 2**62}}, {"player": "bo", "score": "0"}]
    first, *bad, last = rpc("SubmitBatch", board, scores=scores).results
    assert first.receipt.id != last.receipt.id
    assert {outcome.error.code for outcome in bad} == {grpc.StatusCode.INVALID_ARGUMENT.value[0]}
    assert [outcome.error.detail.split()[0] for outcome in bad] == ["score", "player", "at"]
    assert board.table("player") == ["ada", "bo"]


def test_reads_equal_those_of_the_json_api(rpc, game):
    board, players = game.admin.board(ties="shared"), [unique("p") for _ in range(7)]
    board.fill({player: n // 2 for n, player in enumerate(players)}, country="NZ", name="Kea")
    game.admin.put_player(players[0], friends=players[4:])
    cursor = board.get("/top", limit=2)["next"]
    for method, query in [
        ("Top", {}),
        ("Top", {"limit": 2, "cursor": cursor}),
        ("Top", {"limit": 2, "offset": 5, "period": "weekly", "segment": "country:NZ"}),
        ("Rank", {"player": players[3], "around": 2}),
        ("Rank", {"player": players[3], "approximate": True}),
        ("Friends", {"player": players[0]}),
    ]:
        reply, wanted = rpc(method, board, **query), board.get(f"/{method.lower()}", **query)
        assert [as_json(row) for row in reply.rows] == wanted.pop("rows") != []
        if method == "Rank":
            assert as_json(reply.me) == wanted.pop("me")
        for name, value in wanted.items():
            assert not reply.HasField(name) if value is None else getattr(reply, name) == value


def test_scopes_private_boards_and_other_games(site, rpc, game, stranger):
    board, rival = game.admin.board(visibility="private"), Game(site, site.http).admin
    board.post("ada", 1)
    calls = {
        "Submit": {"result": ADA},
        "SubmitBatch": {"scores": [ADA]},
        "Top": {},
        "Rank": {"player": "ada"},
        "Friends": {"player": "ada"},
    }
    ok, who, denied, absent = "OK", "UNAUTHENTICATED", "PERMISSION_DENIED", "NOT_FOUND"
    for caller, wanted in [
        (stranger, [who, who, absent, absent, who]),
        (stranger.holding("lbk_wrong"), [who] * 5),
        (rival, [absent] * 5),
        (game.submit.as_player("bo"), [denied, denied, ok, ok, denied]),
        (game.submit.as_player("ada"), [denied, denied, ok, ok, ok]),
        (game.read, [denied, denied, ok, ok, ok]),
        (game.submit, [ok] * 5),
    ]:
        seen = board.by(caller)
        assert [status_of(lambda m=m, seen=seen: rpc(m, seen, **calls[m]))[0] for m in calls] == wanted


def test_a_freeze_holds(rpc, game, board, stranger):
    board.contest(freezes_at=minutes(-1))
    assert not any(one.HasField("rank") for one in rpc("Submit", board, result=ADA).standings)
    assert (rpc("Top", board).frozen, rpc("Top", board).total, rpc("Top", board, live=True).total) == (True, 0, 1)
    assert status_of(lambda: rpc("Rank", board.by(stranger), player="ada"))[0] == "NOT_FOUND"
    assert status_of(lambda: rpc("Top", board.by(game.submit), live=True))[0] == "PERMISSION_DENIED"


@pytest.mark.parametrize(
    ("method", "fields", "words"),
    [
        ("Top", {"limit": limits.PAGE_ROWS + 1}, "limit must be a whole number from 1 to 1,000"),
        ("Top", {"offset": -1}, "offset must be"),
        ("Rank", {"player": "ada", "around": limits.AROUND + 1}, "around must be"),
        ("Friends", {}, "player is required"),
        ("Submit", {"result": ADA | {"metadata": {"a": "x" * limits.METADATA_BYTES}}}, "metadata must be at most"),
        ("SubmitBatch", {"scores": [ADA] * (limits.BATCH + 1)}, "at most 1,000"),
    ],
)
def test_the_limits_of_the_json_api_apply(rpc, board, method, fields, words):
    code, detail = status_of(lambda: rpc(method, board, **fields))
    assert code == "INVALID_ARGUMENT"
    assert words in detail
    assert board.get("/top")["total"] == 0


def test_a_request_that_is_too_large_or_not_protobuf(site):
    with site.channel() as channel:
        submit = channel.unary_unary("/leaderboard.v1.Leaderboard/Submit")
        assert status_of(lambda: submit(bytes(limits.BODY_BYTES + 1)))[0] == "RESOURCE_EXHAUSTED"
        code, detail = status_of(lambda: submit(b"\xff\xff"))
        assert (code, "SubmitRequest" in detail) == ("INVALID_ARGUMENT", True)
