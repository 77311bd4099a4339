"""A board's page, and its tabs of friends and followed players."""

from html import escape
from typing import NamedTuple

from django.http import HttpRequest
from django.http.response import HttpResponseBase
from django.template.loader import render_to_string

from boards.pages import charts, choices, labels, markup, me, menus, places, tables, visits
from boards.pages.bodies import Shell, kept_briefly
from boards.pages.places import Place
from boards.pages.serving import public
from boards.pages.visits import Visit
from boards.rules import limits
from boards.standings import friends, top
from boards.standings.career import standing_if_any
from boards.standings.rows import Row
from boards.standings.views import View

ROWS = 100
# A player who is looked up comes this far down the page, so that those just ahead show too.
ROWS_ABOVE = 4
STRANGER = {"me": me.INVITATION, "here": me.NOT_HERE}


class Layout(NamedTuple):
    """All that a shell depends on."""

    view: View
    place: Place
    phase: str
    # The page's path below the board's.
    tab: str
    from_top: bool


@kept_briefly
async def _shell(layout: Layout) -> Shell:
    view, place, _, tab, from_top = layout
    # The cookie that opens a private board is named after the game.
    game = view.game.id if view.board.rules.visibility == "private" else ""
    context = tables.context(view, place) | {
        "tab": tab,
        "podium": from_top,
        "socket": tables.socket(view, place, game=game) if from_top and not tab else "",
        "everyone": place._replace(segment=""),
        "periods": menus.periods(view, place, "" if tab == "search/" else tab),
        "segments": await menus.segments(view, place),
        "spread": await charts.spread(view),
        "export": f"/api/v1/boards/{place.board}/export{place.query}{'&' if place.query else '?'}format=",
    }
    return Shell(render_to_string("pages/board.html", context))


async def shell(visit: Visit, tab: str, from_top: bool = True) -> Shell:
    return await _shell(Layout(visit.view, visit.place, tables.phase(visit.view), tab, from_top))


@public()
async def table(request: HttpRequest, slug: str) -> HttpResponseBase:
    """From the top, from `rank`, or around `player`."""
    if "token" in request.GET:
        return await choices.sign_in(request, slug)
    visit = await visits.visit(request, slug)
    view, start, sought = visit.view, places.number(request, "rank", 1, limits.OFFSET) - 1, places.player(request)
    if sought and (standing := await standing_if_any(view, sought)):
        start = max(0, standing.me.position - 1 - ROWS_ABOVE)
    page = await top.top(view, ROWS, start)
    if start and not page.rows:
        page = await top.top(view, ROWS, max(0, page.total - 1) // ROWS * ROWS)
    frame = await shell(visit, "", page.start == 0)

    def common() -> dict[str, str]:
        return tables.slots(view, page) | {"pager": _pager(visit.place, "", page.start, len(page.rows), page.total)}

    if not (visit.me or sought):
        return frame.showing(page, lambda: common() | STRANGER).reply(request)
    return frame.fill(await _personal(visit, common(), sought)).reply(request)


@public()
async def friends_table(request: HttpRequest, slug: str) -> HttpResponseBase:
    if "token" in request.GET:
        return await choices.sign_in(request, slug)
    visit = await visits.visit(request, slug)
    rows = await friends.friends(visit.viewer, visit.view, visit.me) if visit.signed_in else []
    return await _few(request, visit, "friends/", rows)


@public()
async def following_table(request: HttpRequest, slug: str) -> HttpResponseBase:
    visit = await visits.visit(request, slug)
    followed = visits.players_in(request, visits.FOLLOWING, visit.view.game.id)
    rows = await friends.among(visit.view, filter(None, [visit.me, *followed])) if followed else []
    return await _few(request, visit, "following/", rows)


async def _few(request: HttpRequest, visit: Visit, tab: str, rows: list[Row]) -> HttpResponseBase:
    start = min(places.number(request, "rank", 1, limits.OFFSET), max(1, len(rows))) - 1
    shown = rows[start : start + ROWS]
    slots = {
        "rows": "".join(markup.table_rows(visit.view, shown).values()),
        "total": f"{labels.players(len(rows))} in this list",
        "pager": _pager(visit.place, tab, start, len(shown), len(rows)),
        "session": " data-signed-in" if visit.signed_in else "",
    }
    return (await shell(visit, tab, start == 0)).fill(await _personal(visit, slots)).reply(request)


async def _personal(visit: Visit, slots: dict[str, str], sought: str = "") -> dict[str, str]:
    slots["rows"] = markup.highlight(markup.highlight(slots["rows"], visit.me), sought, "data-sought")
    return slots | {"sought": escape(sought)} | await me.slots(visit)


def _pager(place: Place, tab: str, start: int, count: int, total: int) -> str:
    def link(label: str, rel: str, position: int, exists: bool) -> str:
        address = escape(place.url(tab, rank=position + 1 if position > 0 else "")) if exists else ""
        return address and f'<a id="{rel}" class="button {rel}" rel="{rel}" href="{address}">{label}</a>'

    if count == total:
        return ""
    return (
        f"{link('Top', 'first', 0, start > ROWS)}{link('Previous', 'prev', start - ROWS, start > 0)}"
        f"<span>{start + 1:,}–{start + count:,}</span>{link('Next', 'next', start + count, start + count < total)}"
    )
