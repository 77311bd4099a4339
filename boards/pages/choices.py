"""What sets a cookie: following a player link, "This is me", and following players."""

from django.conf import settings
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.http.response import HttpResponseBase
from django.utils.http import escape_leading_slashes

from boards.pages import visits
from boards.pages.serving import public, refuse
from boards.pages.visits import FOLLOWING, ME, SESSION, cookie_name
from boards.rules import text
from boards.rules.errors import Forbidden, Invalid, Unauthorized
from boards.standings import access, tokens

# Browsers drop a cookie of more than 4,096 bytes without a word.
FOLLOWING_BYTES = 3_000
CHOICE_SECONDS = 365 * 86_400


async def sign_in(request: HttpRequest, slug: str) -> HttpResponseBase:
    """Swaps the token of a player link for a cookie, and takes it out of the address."""
    query, token = request.GET.copy(), request.GET.get("token", "")
    del query["token"]
    address = escape_leading_slashes(request.path) + (f"?{query.urlencode(safe=':')}" if query else "")
    try:
        viewer = await visits.admit(request, token)
        if viewer.token is None:
            raise Unauthorized("this is not a player link; ask the game for a new link")
        session = tokens.session_for(viewer.token)
    except Unauthorized as refusal:
        return refuse(refusal, onward=address)
    access.find_board(viewer, slug)
    response = HttpResponseRedirect(address, status=303, headers={"Cache-Control": "no-store"})
    _keep(response, cookie_name(SESSION, viewer.game_id), session, tokens.SESSION_SECONDS)
    return response


@public(methods=("POST",))
async def choose(request: HttpRequest, slug: str) -> HttpResponseBase:
    if not visits.is_own_origin(request.headers.get("Origin"), request.headers.get("Host")):
        raise Forbidden("this form works only on this site's own pages")
    visit = await visits.visit(request, slug)
    game_id, action = visit.view.game.id, request.POST.get("action")
    player = "" if action == "forget" else text.player_id(request.POST.get("player", ""))
    following = [other for other in visits.players_in(request, FOLLOWING, game_id) if other != player]
    match action:
        case "me":
            page, cookies = "", {ME: [player]}
        case "forget":
            page, cookies = "", {ME: [], SESSION: []}
        case "follow":
            page, cookies = "following/", {FOLLOWING: [*following, player]}
        case "unfollow":
            page, cookies = "following/", {FOLLOWING: following}
        case _:
            raise Invalid("action must be me, forget, follow or unfollow")
    response = HttpResponseRedirect(visit.place.url(page), status=303)
    for kind, players in cookies.items():
        if len(packed := visits.pack(players)) > FOLLOWING_BYTES:
            raise Invalid(f"this browser can follow no more than these {len(following)} players; unfollow one first")
        _keep(response, cookie_name(kind, game_id), packed, CHOICE_SECONDS if players else 0)
    return response


def _keep(response: HttpResponse, name: str, value: str, seconds: int) -> None:
    response.set_cookie(name, value, seconds, secure=settings.SESSION_COOKIE_SECURE, httponly=True, samesite="Lax")
