"""Decorators that give a console view its game or board, once the user's role allows it.

    @game_view(Role.ADMIN)                      # path("games/<slug:game>/…")
    def keys(request: Request, game: GameSpec) -> HttpResponse: ...

    @board_view(Role.SCOREKEEPER)               # path("boards/<slug:board>/…")
    def enter(request: Request, board: BoardSpec) -> HttpResponse: ...

A refusal that the view lets through is shown as a page, with its status.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import wraps
from typing import Any

from django.contrib.auth.decorators import login_required
from django.contrib.auth.models import User
from django.http import HttpRequest
from django.http.response import HttpResponseBase
from django.shortcuts import render
from django.utils import timezone
from django.views.decorators.cache import never_cache
from django_htmx.middleware import HtmxDetails

from boards.ledger.write import Actor
from boards.models.members import Member, Role
from boards.models.specs import BoardSpec, GameSpec
from boards.rules.errors import Forbidden, NotFound, Refusal
from boards.standings import access, catalog
from boards.standings.access import Viewer

type View = Callable[..., HttpResponseBase]


@dataclass(frozen=True)
class Seat:
    """A user at work in one game. Templates reach it as `request.seat`."""

    username: str
    role: Role
    game: GameSpec
    board: BoardSpec | None

    @property
    def viewer(self) -> Viewer:
        return access.organiser(self.game.id)

    @property
    def is_admin(self) -> bool:
        return self.role >= Role.ADMIN

    @property
    def is_owner(self) -> bool:
        return self.role >= Role.OWNER

    def actor(self, reason: str = "") -> Actor:
        return Actor(self.username, reason)


class Request(HttpRequest):
    user: User
    seat: Seat
    htmx: HtmxDetails


def roles_of(user: User) -> dict[int, Role]:
    """By game id. A superuser owns every game."""
    if user.is_superuser:
        return dict.fromkeys(catalog.refresh().games, Role.OWNER)
    return {game: Role(role) for game, role in Member.objects.filter(user=user).values_list("game_id", "role")}


def shows_refusals(view: View) -> View:
    @never_cache
    @wraps(view)
    def showing(request: HttpRequest, **parts: Any) -> HttpResponseBase:
        try:
            return view(request, **parts)
        except Refusal as refusal:
            return render(request, "console/refused.html", {"refusal": refusal}, status=refusal.status)

    return showing


def user_view(view: View) -> View:
    """For a page that belongs to no game."""
    return login_required(shows_refusals(view))


def game_view(role: Role) -> Callable[[View], View]:
    def find(request: Request, slug: str) -> GameSpec:
        game = next((game for game in catalog.refresh().games.values() if game.slug == slug), None)
        return _take_seat(request, game, None, role).game

    return _guard("game", find, role)


def board_view(role: Role) -> Callable[[View], View]:
    """Templates show times in the board's zone."""

    def find(request: Request, slug: str) -> BoardSpec | None:
        known = catalog.refresh()
        board = known.boards.get(slug)
        return _take_seat(request, known.games[board.game_id] if board else None, board, role).board

    return _guard("board", find, role)


def _guard(part: str, find: Callable[[Request, str], object], role: Role) -> Callable[[View], View]:
    def decorate(view: View) -> View:
        @wraps(view)
        def guarded(request: Request, **parts: Any) -> HttpResponseBase:
            parts[part] = find(request, parts[part])
            with timezone.override(request.seat.board.zone if request.seat.board else "UTC"):
                return view(request, **parts)

        return user_view(guarded)

    return decorate


def _take_seat(request: Request, game: GameSpec | None, board: BoardSpec | None, needed: Role) -> Seat:
    role = roles_of(request.user).get(game.id) if game else None
    if game is None or role is None:
        # The same for another organiser's game as for one that does not exist.
        raise NotFound("you have no such game or board")
    request.seat = Seat(request.user.get_username(), role, game, board)
    if role < needed:
        raise Forbidden(f"this needs the {needed.label.lower()} role, and yours is {role.label.lower()}")
    return request.seat
