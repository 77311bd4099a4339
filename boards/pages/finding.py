"""Search: a list under the box while one types, and a page of its own without JavaScript."""

import re
from html import escape

from django.http import HttpRequest
from django.http.response import HttpResponseBase
from django.template.loader import render_to_string

from boards.pages import board, labels, markup, me, visits
from boards.pages.bodies import HEADERS, Body, Piece
from boards.pages.serving import framed_headers, public
from boards.pages.visits import Visit
from boards.standings import search, top

RANK = re.compile(r"#?[1-9][0-9,]{0,8}")
FRAGMENT_HEADERS = HEADERS | {"Vary": "Accept-Encoding, HX-Request"}


@public()
async def on_site(request: HttpRequest, slug: str) -> HttpResponseBase:
    visit = await visits.visit(request, slug)
    results = await _results(request, visit, visits.players_in(request, visits.FOLLOWING, visit.view.game.id))
    if request.headers.get("HX-Request"):
        return Body([Piece(results)], FRAGMENT_HEADERS).reply(request)
    total = labels.players((await top.top(visit.view)).total)
    slots = {"results": results, "query": escape(request.GET.get("q", "")), "total": total}
    return (await board.shell(visit, "search/")).fill(slots | await me.slots(visit)).reply(request)


@public(framed=True)
async def in_embed(request: HttpRequest, slug: str) -> HttpResponseBase:
    visit = await visits.visit_from_outside(request, slug)
    results = await _results(request, visit, None)
    return Body([Piece(results)], framed_headers(visit.view.board.rules.embed_origins)).reply(request)


async def _results(request: HttpRequest, visit: Visit, following: list[str] | None) -> str:
    """Without `following`, the results have no buttons."""
    if not (query := request.GET.get("q", "").strip()):
        return ""
    found = await search.search(visit.view, query)
    lines = []
    for row in found.rows:
        actions = "" if following is None else buttons(visit, row.player or "", following)
        lines.append(markup.line(visit.view, row, with_id=True, after=actions))
    jump = visit.place.url(rank=query) if RANK.fullmatch(query) else ""
    context = {"query": query, "lines": lines, "more": found.more, "jump": jump}
    return render_to_string("pages/parts/results.html", context)


def buttons(visit: Visit, player: str, following: list[str]) -> str:
    if player == visit.me:
        return '<span class="actions"><span class="pill">You</span></span>'
    action = "unfollow" if player in following else "follow"
    claim = '<button class="button small primary" name="action" value="me">This is me</button>'
    return (
        f'<form class="actions" method="post" action="{escape(visit.place.url("choose/"))}">'
        f'<input type="hidden" name="player" value="{escape(player)}">{"" if visit.signed_in else claim}'
        f'<button class="button small" name="action" value="{action}">{action.title()}</button></form>'
    )
