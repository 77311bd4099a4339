"""Every console route, as a visitor, as an outsider and in each role."""

import re
from datetime import timedelta
from types import SimpleNamespace

import pytest
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext

from boards.ledger import games, members
from boards.models import ApiKey
from boards.models.consumers import Delivery, Webhook
from boards.models.imports import Import
from boards.models.members import Invitation, Role
from tests.console.desk import Desk, text, url
from tests.console.routes import routes
from tests.core.driver import ADMIN, Game

CONSOLE = {one.name: pattern for pattern, one in routes() if pattern.startswith("/manage/")}
FOR_ANYONE = {"sign-in", "sign-out", "join"}
FOR_ANY_USER = {"home", "password", "new-game", "missing"}
OF_A_GAME = sorted(CONSOLE.keys() - FOR_ANYONE - FOR_ANY_USER)
# Spelled out here and not read from the views, so that a wrong decorator fails. All other routes are an admin's.
LEAST_ROLE = {
    **dict.fromkeys(["game", "players", "player", "board", "enter", "history", "void", "periods"], Role.SCOREKEEPER),
    **dict.fromkeys(["members", "change-member", "remove-member", "withdraw-invitation"], Role.OWNER),
}
# Enough for most forms to be accepted, were they reached.
FILLED = {"reason": "r", "consent": "ann", "role": 3, "label": "l", "scope": "admin", "name": "n", "entrants": "bob"}
WRITE = re.compile(r"\b(INSERT INTO|UPDATE|DELETE FROM) \"?boards_")


def furnish(game):
    """One of everything that a route can name."""
    board, owner = game.board(title="Secret board"), Desk(game, Role.OWNER)
    board.contest(starts_at=timedelta(hours=-1), ends_at=timedelta(hours=1))
    games.create_key(game.id, "read", ADMIN)
    members.invite(game.id, Role.ADMIN, "", owner.user)
    webhook = Webhook.objects.create(
        game_id=game.id, url="http://127.0.0.1:9/", format="standard", types=[], position=0
    )
    ids = {
        "history": board.post("ann", 1).id,
        "keys": ApiKey.objects.get(game_id=game.id).id,
        "team": Desk(game, Role.ADMIN).member.id,
        "invitations": Invitation.objects.get(game_id=game.id).id,
        "webhooks": webhook.id,
        "resend": Delivery.objects.create(webhook=webhook, event_id="test", type="test", state="failed").id,
        "imports": Import.objects.create(game_id=game.id, board_id=board.id, board_slug=board.slug, state="done").id,
    }
    slugs = {"games": game.slug, "boards": board.slug, "periods": "cup", "new-board": "golf"}
    return SimpleNamespace(game=game, parts=ids | slugs | {"review": ids["history"]})


def address(name, parts):
    """Each variable part of a route is known by the word before it."""
    return re.sub(r"([\w-]+)/<[^>]+>", lambda found: f"{found[1]}/{parts[found[1]]}", CONSOLE[name]) + "?id=ann"


def visit(client, name, parts):
    """The statuses of a GET, of one by htmx and of a POST, and all that was shown. None of them may write."""
    where = address(name, parts)
    with CaptureQueriesContext(connection) as queries:
        responses = [client.get(where), client.get(where, headers={"HX-Request": "true"}), client.post(where, FILLED)]
    assert not [query["sql"] for query in queries if WRITE.search(query["sql"])], name
    return {response.status_code for response in responses}, "".join(map(text, responses))


@pytest.fixture
def world(game):
    return furnish(game)


def test_every_route_has_a_name_and_names_its_game_or_board():
    assert len(CONSOLE) == sum(pattern.startswith("/manage/") for pattern, _ in routes())
    assert all(re.match(r"/manage/(games/<slug:game>|boards/<slug:board>)/", CONSOLE[name]) for name in OF_A_GAME)


def test_a_visitor_is_sent_to_sign_in(world):
    for name in OF_A_GAME:
        assert visit(Client(), name, world.parts)[0] == {302}, name
    for where in (url("home"), url("password"), url("new-game"), url("missing", "x"), address("game", world.parts)):
        assert Client().get(where).url.startswith(url("sign-in"))


def test_the_owner_of_another_game_finds_nothing(world):
    outsider = Desk(Game(), Role.OWNER)
    for name in OF_A_GAME:
        statuses, shown = visit(outsider, name, world.parts)
        assert statuses == {404} and "Secret board" not in shown and world.game.slug not in shown, name


def test_another_games_things_cannot_be_reached_through_ones_own(world):
    own = furnish(Game())
    outsider = Desk(own.game, Role.OWNER)
    tried = 0
    for word in world.parts.keys() - {"games", "boards", "periods", "new-board", "resend"}:
        for name in (name for name in OF_A_GAME if f"/{word}/<" in CONSOLE[name]):
            assert visit(outsider, name, own.parts | {word: world.parts[word]})[0] <= {404, 405}, name
            tried += 1
    assert tried >= 7
    outsider.post(address("resend-delivery", own.parts | {"resend": world.parts["resend"]}))
    assert Delivery.objects.get(id=world.parts["resend"]).state == "failed"


@pytest.mark.parametrize("role", Role)
def test_each_role_reaches_just_its_own_routes(world, role):
    desk = Desk(world.game, role)
    for name in OF_A_GAME:
        if role < LEAST_ROLE.get(name, Role.ADMIN):
            assert visit(desk, name, world.parts)[0] == {403}, name
        else:
            with CaptureQueriesContext(connection) as queries:
                response = desk.get(address(name, world.parts))
            # 405 is a step that takes only a POST, and 409 one that does not fit the contest's state.
            assert response.status_code in (200, 302, 405, 409), name
            assert not any(WRITE.search(query["sql"]) for query in queries), name


def test_a_scorekeeper_is_offered_no_link_that_refuses_them(world):
    desk = Desk(world.game, Role.SCOREKEEPER)
    pages = [desk.read(address(name, world.parts)) for name, role in LEAST_ROLE.items() if role == Role.SCOREKEEPER]
    for link in set(re.findall(r'href="(/manage/[^"]*)"', "".join(pages))):
        assert desk.get(link, follow=True).status_code == 200, link


def test_a_post_without_the_forms_token_is_refused(world):
    desk = Desk(world.game, Role.OWNER)
    desk.handler.enforce_csrf_checks = True
    for name in OF_A_GAME:
        response = desk.post(address(name, world.parts), FILLED)
        assert response.status_code == 403 and "This form has expired" in text(response), name
