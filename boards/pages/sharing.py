"""The ways to show a board elsewhere: the embed builder, oEmbed, and a picture of the top ten."""

import re
from base64 import b64encode
from functools import cache
from pathlib import Path
from urllib.parse import urlsplit

from django.conf import settings
from django.contrib.staticfiles import finders
from django.http import HttpRequest, JsonResponse, QueryDict
from django.http.response import HttpResponseBase
from django.template.loader import render_to_string

from boards.api import problems
from boards.pages import menus, places, tables, visits
from boards.pages.bodies import HEADERS, Body, Piece
from boards.pages.embeds import MOST_ROWS, ROWS, THEMES, Options
from boards.pages.places import Place
from boards.pages.serving import public, render
from boards.rules.errors import NotFound, Refusal
from boards.standings import access, top, views
from boards.standings.views import View

WIDTH, WIDEST = 480, 10_000
# The heights in site.css, in pixels.
ROW, SURROUND, SEARCH = 44, 106, 52
DEFAULT_ACCENT = "5b47e0"
BOARD_PATH = re.compile(r"/(?:b|embed)/([^/]+)/?")
NOT_XML = re.compile("[\ufffe\uffff]")
PICTURE_HEADERS = HEADERS | {
    "Content-Type": "image/svg+xml; charset=utf-8",
    "Content-Security-Policy": "default-src 'none'; img-src data:; frame-ancestors 'none'",
    "Access-Control-Allow-Origin": "*",
}
PALETTES = {
    "light": {"back": "#ffffff", "line": "#e3e3ee", "text": "#17172b", "muted": "#5b5b76"},
    "dark": {"back": "#171725", "line": "#2a2a3f", "text": "#f0f0f8", "muted": "#a6a6c0"},
}
MEDALS = {1: "#f5bd33", 2: "#b9c2d3", 3: "#df9560"}


class UnknownFormat(Refusal):
    status = 501
    title = "Not implemented"


@public()
async def builder(request: HttpRequest, slug: str) -> HttpResponseBase:
    visit, options, player = await visits.visit(request, slug), Options.read(request), places.player(request)
    view, place = visit.view, visit.place
    chosen = {
        "rows": options.rows != ROWS and options.rows,
        "theme": options.theme != THEMES[0] and options.theme,
        "accent": options.accent != DEFAULT_ACCENT and options.accent,
        "player": player,
        "token": options.token,
    }
    address = f"/embed/{slug}/{place.query_with(**chosen, search=int(options.search))}"
    height = SURROUND + ROW * (options.rows + bool(player)) + SEARCH * options.search
    context = tables.context(view, place) | {
        "options": options,
        "player": player,
        "accent": options.accent or DEFAULT_ACCENT,
        "themes": THEMES,
        "most_rows": MOST_ROWS,
        "periods": menus.periods(view, place),
        "segments": await menus.segments(view, place),
        "address": address,
        "height": height,
        "snippet": _iframe(view, address, "100%", height),
        "picture": place.url("top.svg", theme=options.theme == "dark" and "dark", token=options.token),
        "screen": place.url("screen/", **chosen),
    }
    return render(request, "pages/share.html", context)


@public()
async def oembed(request: HttpRequest) -> HttpResponseBase:
    try:
        viewer = await visits.admit(request)
        if request.GET.get("format", "json") != "json":
            raise UnknownFormat("format must be json")
        place = _place_at(request.GET.get("url", ""))
        view = await views.open_view(viewer, access.find_board(viewer, place.board), place.period, place.segment)
        width = min(WIDTH, places.number(request, "maxwidth", WIDTH, WIDEST))
        height = min(SURROUND + ROW * ROWS, places.number(request, "maxheight", WIDEST, WIDEST))
    except Refusal as refusal:
        return problems.refuse(refusal)
    rows = max(1, (height - SURROUND) // ROW)
    html = _iframe(view, f"/embed/{place.board}/{place.query_with(rows=rows)}", width, height)
    about = {"title": view.board.rules.title, "provider_name": view.game.title, "provider_url": settings.PUBLIC_URL}
    reply = {"version": "1.0", "type": "rich", **about, "html": html, "width": width, "height": height}
    return JsonResponse(reply, headers=problems.HEADERS)


def _place_at(url: str) -> Place:
    path = query = ""
    if url.startswith(f"{settings.PUBLIC_URL}/"):
        _, _, path, query, _ = urlsplit(url)
    if not (match := BOARD_PATH.fullmatch(path)) or query.count("&") > 50:
        raise NotFound(f"url must be the address of a board, such as {settings.PUBLIC_URL}/b/BOARD/")
    fields = QueryDict(query)
    return Place(match[1], fields.get("period", ""), fields.get("segment", ""))


def _iframe(view: View, address: str, width: object, height: int) -> str:
    context = {"src": settings.PUBLIC_URL + address, "title": view.board.rules.title, "width": width, "height": height}
    return render_to_string("pages/parts/iframe.html", context).strip()


@public()
async def picture(request: HttpRequest, slug: str) -> HttpResponseBase:
    visit, theme = await visits.visit_from_outside(request, slug), places.choice(request, "theme", tuple(PALETTES))
    view = visit.view
    page = await top.top(view, ROWS)

    def draw() -> Body:
        rows = [
            {"row": row, "y": 68 + 36 * n, "medal": MEDALS.get(row.rank or 0), "flag": _flag(row.country)}
            for n, row in enumerate(page.rows)
        ]
        longest = max((len(row.display) for row in page.rows), default=0)
        context = {"rows": rows, "height": 76 + 36 * max(2, len(rows)), "name_width": 356 - 9 * longest}
        svg = render_to_string("pages/top.svg", tables.context(view, visit.place) | context | PALETTES[theme])
        return Body([Piece(NOT_XML.sub("", svg))], PICTURE_HEADERS)

    return page.table.rendered(("svg", theme), draw).reply(request)


@cache
def _flag(country: str | None) -> str:
    """A picture that is shown by <img> can load nothing, so its flags are inside it."""
    return b64encode(Path(str(finders.find(f"flags/{country}.svg"))).read_bytes()).decode() if country else ""
