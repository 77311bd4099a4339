"""A board inside another site's page, or alone on a screen."""

import re
from base64 import b64encode
from contextlib import suppress
from hashlib import sha256
from html import escape
from typing import NamedTuple, Self

from django.http import HttpRequest
from django.http.response import HttpResponseBase
from django.template.loader import render_to_string

from boards.pages import markup, places, tables, visits
from boards.pages.bodies import HEADERS, Shell, kept_briefly
from boards.pages.places import Place
from boards.pages.serving import framed_headers, public
from boards.pages.visits import Visit
from boards.rules.errors import Invalid, Unavailable
from boards.standings import top
from boards.standings.career import standing_if_any
from boards.standings.views import View

ROWS, MOST_ROWS = 10, 100
THEMES = ("auto", "light", "dark", "transparent")
COLOUR = re.compile(r"#?([0-9a-f]{3}|[0-9a-f]{6})")


class Options(NamedTuple):
    rows: int = ROWS
    theme: str = THEMES[0]
    accent: str = ""
    search: bool = False
    token: str = ""

    @classmethod
    def read(cls, request: HttpRequest) -> Self:
        accent = request.GET.get("accent", "").lower()
        if accent and not COLOUR.fullmatch(accent):
            raise Invalid("accent must be a colour in hex, such as e5484d")
        return cls(
            places.number(request, "rows", ROWS, MOST_ROWS),
            places.choice(request, "theme", THEMES),
            accent.removeprefix("#"),
            places.choice(request, "search", ("0", "1")) == "1",
            request.GET.get("token", ""),
        )


class Layout(NamedTuple):
    view: View
    place: Place
    phase: str
    options: Options
    screen: bool


@kept_briefly
async def _shell(layout: Layout) -> Shell:
    view, place, _, options, screen = layout
    style = options.accent and f":root{{--accent:#{options.accent}}}"
    game = view.game.id if screen and view.board.rules.visibility == "private" else ""
    context = tables.context(view, place) | {
        "options": options,
        "screen": screen,
        "style": style,
        "socket": tables.socket(view, place, game=game, limit=options.rows),
        "search": f"/embed/{place.board}/search/{place.query_with(token=options.token)}",
    }
    digest = style and b64encode(sha256(style.encode()).digest()).decode()
    headers = framed_headers(view.board.rules.embed_origins, digest)
    if screen:
        # It may have been opened by a cookie, so no other site may frame it.
        policy = f"{framed_headers(style=digest)['Content-Security-Policy']}; frame-ancestors 'none'"
        headers = HEADERS | {"Content-Security-Policy": policy}
    return Shell(render_to_string("pages/embed.html", context), headers)


@public(framed=True)
async def embed(request: HttpRequest, slug: str) -> HttpResponseBase:
    return await _show(request, await visits.visit_from_outside(request, slug), screen=False)


@public()
async def screen(request: HttpRequest, slug: str) -> HttpResponseBase:
    visit = visits.visit_from_outside if "token" in request.GET else visits.visit
    return await _show(request, await visit(request, slug), screen=True)


async def _show(request: HttpRequest, visit: Visit, screen: bool) -> HttpResponseBase:
    view, options, player = visit.view, Options.read(request), places.player(request)
    page = await top.top(view, options.rows)
    shell = await _shell(Layout(view, visit.place, tables.phase(view), options, screen))
    if not player:
        return shell.showing(page, lambda: tables.slots(view, page)).reply(request)
    slots = tables.slots(view, page) | {"sought": escape(player)}
    slots["rows"] = markup.highlight(slots["rows"], player, "data-sought")
    with suppress(Unavailable):
        if (standing := await standing_if_any(view, player)) and standing.me.position > options.rows:
            slots["below"] = markup.highlight(markup.line(view, standing.me), player, "data-sought")
    return shell.fill(slots).reply(request)
