"""Who may call what. Each test walks the declared routes, so a new route is covered at once."""

from contextlib import ExitStack

import pytest

import boards.api.urls  # noqa: F401
from boards.api.routing import ROUTES
from tests.api.client import Board, Caller, minutes, refusal, revoke_key, unique

SCOPES = ["read", "submit", "admin"]
# Written out here, so that loosening a route's scope fails a test.
NO_SCOPE = {"get_board", "get_top", "get_rank", "get_prospect", "get_segments", "list_periods", "get_period"}
PERSONAL = {"get_friends", "get_own_score"}
NO_SCOPE |= {"export_standings", *PERSONAL}
BELOW_ADMIN = dict.fromkeys(["list_boards", "list_events"], "read") | dict.fromkeys(
    ["post_score", "post_scores", "put_player", "put_players", "create_token", "revoke_tokens"], "submit"
)


def name(route):
    return route.handler.__name__


def needed_scope(route):
    return None if name(route) in NO_SCOPE else BELOW_ADMIN.get(name(route), "admin")


def each(wanted):
    return pytest.mark.parametrize("route", list(filter(wanted, ROUTES)), ids=name)


class Scene:
    """A board with a contest, a player and a result, on which every route has a valid request."""

    def __init__(self, admin, **rules):
        self.board, self.player = admin.board(**rules), unique("player")
        self.board.contest()
        self.result = self.board.post(self.player, 10)["id"]

    def call(self, route, caller, board=None):
        result = {"player": self.player, "score": 99}
        bodies = {
            "post_score": result,
            "post_scores": {"scores": [result]},
            "put_board": {"title": "Changed"},
            "put_contest": {"ends_at": minutes(5)},
            "put_entrants": {"entrants": {self.player: "unofficial"}},
            "put_player": {"name": "Changed"},
            "put_players": {"players": [{"player": self.player, "name": "Changed"}]},
            "create_token": {"player": self.player, "board": self.board.slug},
        }
        path = route.path.format(board=board or self.board.slug, period="cup", id=self.result, player=self.player)
        body = bodies[name(route)] if route.body else None
        asked = {"get_rank": "player", "get_friends": "player", "get_prospect": "score"}.get(name(route))
        return caller.send(route.method, path, body, **{asked: result[asked]} if asked else {})

    def state(self):
        return [self.board.get(path) for path in ("", "/top", "/scores", "/periods")]


@pytest.fixture(scope="module")
def public(admin):
    return Scene(admin)


@pytest.fixture(scope="module")
def private(admin):
    return Scene(admin, visibility="private")


@each(needed_scope)
def test_a_route_refuses_everyone_below_its_scope(route, game, stranger, public):
    scope, before = needed_scope(route), public.state()
    for caller in (stranger, stranger.holding("lbk_made_up")):
        response = public.call(route, caller)
        refusal(response, 401)
        assert response.headers["WWW-Authenticate"] == "Bearer"
    weaker = [getattr(game, lower) for lower in SCOPES[: SCOPES.index(scope)]]
    for caller in (game.submit.as_player(public.player), *weaker):
        assert scope in refusal(public.call(route, caller), 403)
    assert public.state() == before


@each(needed_scope)
def test_a_route_admits_its_scope(route, game):
    response = Scene(game.admin).call(route, getattr(game, needed_scope(route)))
    assert response.status_code in ((409,) if name(route) == "reopen_period" else (200, 204)), response.text


@each(lambda route: not needed_scope(route))
def test_a_public_board_is_read_without_a_key_except_for_what_is_personal(route, stranger, public):
    assert public.call(route, stranger).status_code == (401 if name(route) in PERSONAL else 200)
    refusal(public.call(route, stranger.holding("lbk_made_up")), 401)


@each(lambda route: "{board}" in route.path and route.method == "GET")
def test_a_private_board_looks_like_no_board_from_outside(route, rival, stranger, private):
    for caller in (stranger, rival.admin, rival.admin.as_player(private.player)):
        hidden, absent = private.call(route, caller), private.call(route, caller, unique("absent"))
        assert hidden.is_client_error
        assert (hidden.status_code, hidden.json()) == (absent.status_code, absent.json())


@each(lambda route: not needed_scope(route))
def test_a_private_board_is_open_to_its_games_keys_and_tokens(route, game, private):
    assert private.call(route, game.submit.as_player(private.player)).status_code == 200
    assert private.call(route, game.read).status_code == (403 if name(route) == "get_own_score" else 200)


@each(lambda route: route.method != "GET")
def test_another_games_admin_changes_nothing(route, game, rival, public):
    holder, before = game.submit.as_player(public.player), public.state()
    response = public.call(route, rival.admin)
    if "{board}" in route.path or name(route) == "create_token":
        refusal(response, 409 if name(route) == "put_board" else 404)
    assert public.state() == before
    assert public.board.by(holder).get("/me")["score"] == "10"


@each(lambda route: route.method == "GET" and (name(route) in PERSONAL or needed_scope(route) == "admin"))
def test_another_games_key_or_token_reads_only_what_is_public(route, rival, public):
    for caller in (rival.admin, rival.admin.as_player(public.player)):
        assert public.call(route, caller).status_code in (403, 404)


@pytest.mark.parametrize("header", ["Bearer", "Basic {key}", "{key}", "Bearer {key} extra"])
def test_a_malformed_authorization_header_is_refused(header, admin, stranger):
    headers = {"Authorization": header.format(key=admin.credential)}
    assert admin.credential not in refusal(stranger.send("GET", "/boards", headers=headers), 401)


def test_a_revoked_key_stops_at_once_on_every_worker(site):
    key = site.create_key(unique("game"))
    with ExitStack() as stack:
        # The kernel deals connections to the two workers at random, so this many reach both.
        callers = [Caller(stack.enter_context(site.client()), key) for _ in range(24)]
        slug = callers[0].board().slug
        for caller in callers:
            Board(caller, slug).post("ada", 1)
        revoke_key(site, key)
        for caller in callers:
            assert "revoked" in refusal(Board(caller, slug).offer("ada", 2), 401)
