"""A refusal names the field and what is allowed."""

import pytest

from tests.api.client import Board, minutes, refusal, unique


@pytest.fixture(scope="module")
def untouched(admin):
    board = admin.board(columns=[{"max": 1000}])
    yield board
    assert board.get("/scores")["results"] == []


def assert_names(response, status, words):
    detail = refusal(response, status)
    assert all(word in detail for word in words), detail


@pytest.mark.parametrize("score", [None, False, 2.25, "", "NaN", "Infinity", "0x10", "9e999", -(2**63) - 1, [3], {}])
def test_a_score_that_is_no_whole_64_bit_number(untouched, score):
    assert_names(untouched.offer("ada", score), 422, ["score must"])


@pytest.mark.parametrize(
    ("fields", "words"),
    [
        ({"score": 1001}, ["score", "at most 1000"]),
        ({"player": ""}, ["player", "1"]),
        ({"player": "x" * 129}, ["player", "128"]),
        ({"player": "a\0b"}, ["player", "printable"]),
        ({"player": 17}, ["player", "string"]),
        ({"player": "ada@example.com"}, ["player", "e-mail"]),
        ({"points": 1}, ["points", "score, tiebreakers, bonus"]),
        ({"tiebreakers": [1]}, ["tiebreakers", "one column"]),
        ({"bonus": "lots"}, ["bonus", "number"]),
        ({"at": "yesterday"}, ["at", "2027-01-05T18:30:00Z"]),
        ({"at": "2026-01-01T00:00:00"}, ["at", "time zone"]),
        ({"at": minutes(600)}, ["at", "5 minutes"]),
        ({"replace": True}, ["match", "replace"]),
        ({"replace": "yes"}, ["replace", "true or false"]),
        ({"name": "two\nlines"}, ["name", "control"]),
        ({"country": "Atlantis"}, ["country", "ISO"]),
        ({"attributes": {"Plat form": "pc"}}, ["attributes", "lower-case"]),
        ({"attributes": {"level": 4}}, ["attributes", "string"]),
        ({"metadata": [1]}, ["metadata", "object"]),
    ],
)
def test_a_bad_result(untouched, fields, words):
    assert_names(untouched.send("POST", "/scores", {"player": "ada", "score": 1} | fields), 422, words)


def test_a_missing_field(untouched):
    assert_names(untouched.send("POST", "/scores", {"player": "ada"}), 422, ["score is required"])


@pytest.mark.parametrize("body", [b"", b"{", b"player=ada", b'{"player": "\xff", "score": 1}', b'{"score": NaN}'])
def test_a_body_that_is_not_json(untouched, body):
    assert_names(untouched.send("POST", "/scores", body), 400, ["JSON"])


@pytest.mark.parametrize("number", [b"1e" + b"9" * 30, b"9" * 5000, b"0." + b"1" * 5000], ids=["e", "long", "fraction"])
def test_an_absurd_number(untouched, number):
    refusal(untouched.send("POST", "/scores", b'{"player": "ada", "score": %s}' % number), 422)


@pytest.mark.parametrize(
    ("rules", "words"),
    [
        ({"keep": "highest"}, ["keep", "best, latest, sum"]),
        ({"columns": []}, ["columns", "1"]),
        ({"columns": [{}, {"kind": "float"}]}, ["columns[1].kind", "decimal, duration, integer"]),
        ({"columns": [{"unit": "m"}]}, ["columns[0]", "unit", "name, order, kind"]),
        ({"columns": [{"min": 5, "max": 4}]}, ["columns[0].min", "max"]),
        ({"schedules": ["yearly"]}, ["schedules", "daily, weekly, monthly"]),
        ({"timezone": "../etc"}, ["timezone", "IANA"]),
        ({"shards": 0}, ["shards", "1 to 64"]),
        ({"shards": True}, ["shards", "whole number"]),
        ({"screening": {"hold_top": 0}}, ["screening.hold_top", "1 to 1,000"]),
        ({"screening": {"min_score": 2, "max_score": 1}}, ["screening.min_score", "max_score"]),
        ({"screening": {"max_gain": -1}}, ["screening.max_gain", "negative"]),
        ({"embed_origins": ["https://a.example; script-src *"]}, ["embed_origins", "https://example.com"]),
        ([], ["the body", "object"]),
    ],
)
def test_bad_rules(admin, rules, words):
    board = Board(admin, unique("never"))
    assert_names(board.send("PUT", "", rules), 422, words)
    refusal(board.send("GET", ""), 404)


@pytest.mark.parametrize(
    ("path", "status", "words"),
    [
        ("/top?limit=many", 422, ["limit", "whole number", "1 to 1,000"]),
        ("/top?offset=-1", 422, ["offset", "0 to"]),
        ("/top?cursor=nonsense", 422, ["cursor", "'next'"]),
        ("/top?cursor=Pg&offset=1", 422, ["offset or cursor"]),
        ("/top?segment=clan:red", 422, ["segment", "country:VALUE"]),
        ("/top?period=daily", 404, ["period", "all-time, weekly"]),
        ("/top?live=perhaps", 422, ["live", "true or false"]),
        ("/top?perod=weekly", 422, ["perod", "period, segment"]),
        ("/top?limit=1&limit=2", 422, ["limit", "once"]),
        ("/rank", 422, ["player is required"]),
        ("/rank?player=ada&approximate=true&around=1", 422, ["around", "approximate"]),
        ("/scores?state=odd", 422, ["state", "counted, held, voided"]),
        ("/bottom", 404, ["/api/v1/docs"]),
    ],
)
def test_a_bad_query(untouched, path, status, words):
    assert_names(untouched.send("GET", path), status, words)


def test_a_bad_contest(untouched):
    backwards = {"starts_at": minutes(5), "ends_at": minutes(1)}
    assert_names(untouched.send("PUT", "/periods/cup", backwards), 422, ["ends_at", "after starts_at"])
    assert_names(untouched.send("PUT", "/periods/weekly", {}), 422, ["period", "another slug"])
    entrants = {"entrants": {"ada": "yes"}}
    assert_names(untouched.send("PUT", "/periods/cup/entrants", entrants), 422, ["entrants", "official, unofficial"])


@pytest.mark.parametrize("path", ["", "/scores/0", "/periods/cup"])
@pytest.mark.parametrize("reason", ["a\0b", "two\nlines"])
def test_a_reason_with_control_characters(board, path, reason):
    board.contest()
    assert_names(board.send("DELETE", path, reason=reason), 422, ["reason", "control"])


def test_a_wrong_method(untouched):
    response = untouched.send("POST", "/top")
    assert_names(response, 405, ["GET"])
    assert response.headers["Allow"] == "GET, HEAD, OPTIONS"
