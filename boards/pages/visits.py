"""Who is visiting which view. A browser keeps three cookies for each game; only the first proves anything."""

from typing import NamedTuple
from urllib.parse import quote, unquote

from django.http import HttpRequest

from boards import throttle
from boards.pages.places import Place
from boards.rules.errors import Forbidden, Unauthorized, Unavailable
from boards.standings import access, tokens, views
from boards.standings.access import Viewer
from boards.standings.views import View

SESSION, ME, FOLLOWING = "player", "me", "following"


class Visit(NamedTuple):
    viewer: Viewer
    view: View
    place: Place
    # The signed-in player, or else the one of whom the visitor said "This is me".
    me: str = ""

    @property
    def signed_in(self) -> bool:
        return self.viewer.player_in(self.view.game.id) is not None


def cookie_name(kind: str, game_id: object) -> str:
    return f"{kind}-{game_id}"


def pack(players: list[str]) -> str:
    return "|".join(quote(player, safe="") for player in players)


def players_in(request: HttpRequest, kind: str, game_id: int) -> list[str]:
    packed = request.COOKIES.get(cookie_name(kind, game_id), "")
    return [player for player in map(unquote, packed.split("|")) if player and player.isprintable()]


def is_own_origin(origin: str | None, host: str | None) -> bool:
    """Browsers name the origin of every post and socket; other clients have no cookies to abuse."""
    return origin is None or origin.partition("://")[2] == host


def bearer(header: str | None) -> str | None:
    """Behind a proxy that asks for a password, a browser sends that with every request. It is not meant for us."""
    return access.bearer(header) if header and header.lower().startswith("bearer") else None


async def admit(request: HttpRequest, credential: str | None = None) -> Viewer:
    meta = request.META
    return await throttle.admit(credential or bearer(meta.get("HTTP_AUTHORIZATION")), meta.get("REMOTE_ADDR", ""))


async def visit(request: HttpRequest, slug: str) -> Visit:
    """For the site's own pages, which know a visitor by cookies."""
    viewer, chosen = await admit(request), []
    if "HTTP_COOKIE" in request.META and (board := viewer.catalog.boards.get(slug)):
        chosen = players_in(request, ME, board.game_id)
        token = request.COOKIES.get(cookie_name(SESSION, board.game_id), "")
        if viewer.game_id is None and token.startswith(tokens.PREFIX):
            try:
                viewer = await access.identify(token)
            except Unauthorized:
                pass  # A player whose cookie has been revoked is a stranger again.
            except Unavailable:
                # A stranger still gets the last table of a public board, but would be told that a private one is gone.
                if board.rules.visibility == "private":
                    raise
    view, place = await _open(request, viewer, slug)
    return Visit(viewer, view, place, viewer.player_in(view.game.id) or (chosen[0] if chosen else ""))


async def visit_from_outside(request: HttpRequest, slug: str) -> Visit:
    """For what other sites show. It reads no cookie, so a private board needs `token` in the address."""
    viewer = await admit(request, request.GET.get("token"))
    if request.GET.get("token") and viewer.scope not in (None, "read"):
        raise Forbidden("token must be a player token or a key with the read scope, because addresses get passed on")
    return Visit(viewer, *await _open(request, viewer, slug))


async def _open(request: HttpRequest, viewer: Viewer, slug: str) -> tuple[View, Place]:
    period = request.GET.get("period", "")
    view = await views.open_view(viewer, access.find_board(viewer, slug), period, request.GET.get("segment", ""))
    return view, Place(slug, period, view.segment)
