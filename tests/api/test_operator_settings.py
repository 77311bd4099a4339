"""Rate limits and the log, on a site whose limits are low and whose log is as talkative as it gets."""

import os
import signal
from contextlib import suppress
from urllib.parse import urlsplit

import pytest
from websockets.exceptions import WebSocketException
from websockets.sync.client import connect

from tests.api.client import Board, Caller, Game, refusal
from tests.harness.site import RunningSite, wait_for

SETTINGS = {"KEY_RATE_LIMIT": "3", "ADDRESS_RATE_LIMIT": "2", "LOG_LEVEL": "DEBUG"}


@pytest.fixture(scope="module")
def strict(tmp_path_factory):
    env = {f"LEADERBOARD_{name}": value for name, value in SETTINGS.items()}
    with RunningSite(tmp_path_factory.mktemp("strict"), env=env, workers=1) as site, site.client() as site.http:
        yield site


@pytest.fixture
def game(strict):
    return Game(strict, strict.http)


def until(status, send):
    [response] = wait_for(lambda: [reply for reply in [send()] if reply.status_code == status], what=f"a {status}")
    return response


def behind_proxy(address):
    return {"X-Forwarded-For": address}


def limited_alone(greedy, modest):
    """The greedy caller's refusal, once the modest one has been served between two of them."""

    def round_of_calls():
        replies = [*(greedy() for _ in range(5)), modest(), greedy()]
        return [reply.status_code for reply in replies[-3:]] == [429, 200, 429] and [replies[-1]]

    return wait_for(round_of_calls, what="one caller to be limited alone")[0]


def test_a_key_is_limited_alone_and_recovers(game):
    response = limited_alone(lambda: game.read.send("GET", "/boards"), lambda: game.admin.send("GET", "/boards"))
    assert "one key may make 3 requests a second" in refusal(response, 429)
    assert response.headers["Retry-After"] == "1"
    until(200, lambda: game.read.send("GET", "/boards"))


def test_an_address_is_limited_alone_and_a_key_from_it_is_not(strict, game):
    path, stranger = f"/boards/{game.admin.board().slug}/top", Caller(strict.http)

    def read(caller, address):
        return lambda: caller.send("GET", path, headers=behind_proxy(address))

    response = limited_alone(read(stranger, "192.0.2.1"), read(stranger, "192.0.2.2"))
    assert "one address may make 2 requests a second" in refusal(response, 429)
    limited_alone(read(stranger, "192.0.2.1"), read(game.read, "192.0.2.1"))


def test_wrong_keys_count_against_the_address(strict):
    guesser = Caller(strict.http, "lbk_wrong")
    response = until(429, lambda: guesser.send("GET", "/boards", headers=behind_proxy("192.0.2.3")))
    assert "address" in refusal(response, 429)


def test_keys_and_tokens_never_reach_the_log(strict, game):
    board = game.admin.board(visibility="private")
    issued = game.submit.send("POST", "/player-tokens", {"player": "ada", "board": board.slug}).json()
    key, token, link = game.admin.credential, issued["token"], urlsplit(issued["url"])
    until(200, lambda: board.offer("ada", 1))
    until(422, lambda: board.offer("ada", "bad"))
    until(200, lambda: Board(game.admin.holding(token), board.slug).send("GET", "/me"))
    until(401, lambda: game.admin.holding(key + "0").send("GET", "/boards"))
    wait_for(lambda: strict.http.get(f"{link.path}?{link.query}").status_code != 429)
    for path in ("/api/v1/nothing", "/manage/nothing/", f"/embed/{board.slug}/"):
        strict.http.get(path, params={"token": token})
        strict.http.get(path, params={"token": token}, headers={"Host": "elsewhere.example"})
    for path in (f"{board.slug}/", "absent/", f"{board.slug}/?token={token}"):
        address = f"{strict.ws_url}/ws/boards/{path}"
        with suppress(WebSocketException), connect(address, subprotocols=["bearer", token], proxy=None):
            pass

    os.kill(strict.postgres.pid, signal.SIGINT)
    wait_for(lambda: board.offer("ada", 2).status_code == 200 and "postgres stopped" in strict.output, 60)
    for secret in (key, token, link.query):
        assert secret[-20:] not in strict.output
