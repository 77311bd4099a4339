"""A player's page."""

from django.http import HttpRequest
from django.http.response import HttpResponseBase

from boards.pages import charts, finding, labels, markup, places, tables, visits
from boards.pages.places import Place
from boards.pages.serving import public, render
from boards.rules.columns import Column
from boards.rules.errors import NotFound
from boards.standings import career

RECENT = 15


@public()
async def page(request: HttpRequest, slug: str) -> HttpResponseBase:
    visit = await visits.visit(request, slug)
    view, player = visit.view, places.player(request, "id")
    placings = await career.placings(visit.viewer, view, player) if player else []
    if not placings:
        # The same for a player who is unknown, one who is banned, and one whose results a freeze hides.
        raise NotFound("no player with this id is ranked here")
    row, results = placings[0].standing.me, await career.results(view, player)
    score, *others = view.board.rules.columns
    context = tables.context(view, visit.place) | {
        "player": row,
        "avatar": markup.avatar(player, row.name, row.avatar),
        "flag": markup.flag(row.country, described=False),
        "country": labels.segment(f"country:{row.country or ''}"),
        "buttons": finding.buttons(visit, player, visits.players_in(request, visits.FOLLOWING, view.game.id)),
        "placings": [
            {
                "board": where.board.rules.title,
                "period": labels.period(where.board, where.period),
                "url": Place(where.board.slug, period).url(player=player),
                "standing": standing,
                "medal": markup.MEDALS.get(standing.me.rank or 0, ""),
                "movement": markup.movement(standing.me),
                "percent": labels.top_percent(standing.top_percent) if standing.top_percent else "",
            }
            for where, period, standing in placings
        ],
        "progress": charts.progress(score, results),
        "results": [
            {
                "at": result.at,
                "values": [score.display(result.score), *map(Column.display, others, result.tiebreakers, strict=True)],
                "metadata": result.metadata,
            }
            for result in results[:RECENT]
        ],
    }
    return render(request, "pages/player.html", context)
