from django.http import HttpRequest, HttpResponsePermanentRedirect
from django.http.response import HttpResponseBase
from django.urls import get_resolver, path, re_path
from django.utils.http import escape_leading_slashes

from boards.pages import board, choices, embeds, finding, lists, me, player, sharing, visits
from boards.pages.serving import public
from boards.rules.errors import NotFound


@public()
async def unknown(request: HttpRequest) -> HttpResponseBase:
    await visits.admit(request)
    if not request.path.endswith("/") and get_resolver().resolve(f"{request.path}/").func is not unknown:
        return HttpResponsePermanentRedirect(escape_leading_slashes(request.get_full_path(force_append_slash=True)))
    raise NotFound("there is no such page")


urlpatterns = [
    path("", lists.home, name="home"),
    path("b/<slug>/", board.table, name="board"),
    path("b/<slug>/friends/", board.friends_table),
    path("b/<slug>/following/", board.following_table),
    path("b/<slug>/me/", me.fragment),
    path("b/<slug>/search/", finding.on_site),
    path("b/<slug>/choose/", choices.choose),
    path("b/<slug>/player/", player.page),
    path("b/<slug>/periods/", lists.past),
    path("b/<slug>/share/", sharing.builder),
    path("b/<slug>/top.svg", sharing.picture),
    path("b/<slug>/screen/", embeds.screen),
    path("embed/<slug>/", embeds.embed, name="embed"),
    path("embed/<slug>/search/", finding.in_embed),
    path("oembed/", sharing.oembed),
    # The API and the console answer for their own unknown paths.
    re_path(r"^(?!(?:api|manage)(?:/|$))", unknown),
]
