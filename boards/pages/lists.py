"""Pages that list tables by their first three: the public boards, and a board's periods."""

import asyncio
from functools import lru_cache
from typing import Any

from django.http import HttpRequest
from django.http.response import HttpResponseBase
from django.template.loader import render_to_string

from boards.models.specs import BoardSpec, GameSpec
from boards.pages import labels, markup, places, tables, visits
from boards.pages.bodies import Body, Piece
from boards.pages.places import Place
from boards.pages.serving import public, render
from boards.rules.errors import NotFound, Unavailable
from boards.standings import periods, top, views
from boards.standings.access import Viewer
from boards.standings.lookups import look_up
from boards.standings.top import Page
from boards.standings.views import View

CARDS = 24
LEADERS = 3
PAGES = 100_000

type Glimpse = tuple[View, Page] | None


@public()
async def home(request: HttpRequest) -> HttpResponseBase:
    viewer, number = await visits.admit(request), places.number(request, "page", 1, PAGES)
    games = sorted(viewer.catalog.games.values(), key=lambda game: (game.is_demo, game.title.casefold()))
    listed = [board for game in games for board in game.boards.values() if board.rules.visibility == "public"]
    shown = listed[(number - 1) * CARDS : number * CARDS]
    if number > 1 and not shown:
        raise NotFound("the list of boards is not that long")
    glimpses = await asyncio.gather(*(_glimpse(viewer, board) for board in shown))
    cards = tuple((viewer.catalog.games[board.game_id], board, one) for board, one in zip(shown, glimpses, strict=True))
    return _home(cards, number, len(listed) > number * CARDS).reply(request)


@lru_cache(maxsize=8)
def _home(boards: tuple[tuple[GameSpec, BoardSpec, Glimpse], ...], number: int, more: bool) -> Body:
    cards = [
        _card(glimpse)
        | {"game": game, "title": board.rules.title, "url": Place(board.slug).url()}
        | {"note": labels.period(board, glimpse[0].period) if glimpse else ""}
        for game, board, glimpse in boards
    ]
    return Body([Piece(render_to_string("pages/home.html", {"cards": cards, "number": number, "more": more}))])


@public()
async def past(request: HttpRequest, slug: str) -> HttpResponseBase:
    visit, number = await visits.visit(request, slug), places.number(request, "page", 1, PAGES)
    board = visit.view.board
    listed = await look_up(periods.listed, board, CARDS + 1, (number - 1) * CARDS)
    # One at a time, because final standings are read from Postgres.
    cards = [
        _card(await _glimpse(visit.viewer, board, period.key))
        | {"title": labels.period(board, period), "url": Place(slug, period.key).url(), "period": period}
        | {"note": "Final" if period.final else ""}
        for period in listed[:CARDS]
    ]
    context = {"cards": cards, "number": number, "more": len(listed) > CARDS}
    return render(request, "pages/periods.html", tables.context(visit.view, visit.place) | context)


async def _glimpse(viewer: Viewer, board: BoardSpec, period: str = "") -> Glimpse:
    try:
        view = await views.open_view(viewer, board, period)
        return view, await top.top(view, LEADERS)
    except Unavailable:
        return None


def _card(glimpse: Glimpse) -> dict[str, Any]:
    if glimpse is None:
        return {"away": True}
    view, page = glimpse
    lines = "".join(markup.line(view, row) for row in page.rows)
    return {"lines": lines, "total": labels.players(page.total), "frozen": view.frozen}
