"""The "My rank" card: a place, the gap to the next, and the neighbours. Every open page asks for it often."""

from contextlib import suppress
from html import escape

from django.http import HttpRequest
from django.http.response import HttpResponseBase, ResponseHeaders

from boards.pages import charts, labels, markup, places, visits
from boards.pages.bodies import HEADERS
from boards.pages.serving import public
from boards.pages.visits import Visit
from boards.responses import Prepared
from boards.rules.errors import NotFound, Unavailable
from boards.standings import rank, top
from boards.standings.career import standing_if_any
from boards.standings.rank import Standing
from boards.standings.views import View

NEIGHBOURS = 2
FRAGMENT_HEADERS = ResponseHeaders(HEADERS)
INVITATION = (
    '<section id="me" class="card invitation" data-region><h2>Where do you stand?</h2>'
    "<p>Find your name and press “This is me”. Your rank then stays in sight, with no account.</p>"
    '<a class="button primary" href="#search">Find yourself</a></section>'
)
NOT_HERE = '<svg id="here" data-region></svg>'


@public()
async def fragment(request: HttpRequest, slug: str) -> HttpResponseBase:
    """For the visitor, or for `player`."""
    visit = await visits.visit(request, slug)
    parts = await _parts(visit._replace(me=places.player(request) or visit.me))
    return Prepared("".join(parts.values()).encode(), FRAGMENT_HEADERS)


async def slots(visit: Visit) -> dict[str, str]:
    try:
        return await _parts(visit)
    except Unavailable:
        return {"me": _card(visit, "", "<p>Your rank will be back in a moment.</p>"), "here": NOT_HERE}


async def _parts(visit: Visit) -> dict[str, str]:
    """The card, and the mark on the chart."""
    if not visit.me:
        return {"me": INVITATION, "here": NOT_HERE}
    view = visit.view
    standing, hidden = await standing_if_any(view, visit.me, NEIGHBOURS), await _hidden_score(visit)
    if standing is None:
        return {"me": _card(visit, "", f"<p>You are not ranked in this table yet.</p>{hidden}"), "here": NOT_HERE}
    me, spread, here = standing.me, await charts.spread(view), NOT_HERE
    percent = f'<span class="pill">{labels.top_percent(standing.top_percent)}</span>' if standing.top_percent else ""
    summary = (
        f'<p class="place"><strong>{"#" if me.rank else ""}{markup.rank(me)}</strong>{markup.movement(me)}{percent}</p>'
        f'<p class="gap">{await _gap(view, standing)}</p>{hidden}'
    )
    lines = markup.highlight("".join([markup.line(view, row) for row in standing.rows]), visit.me)
    details = f'<ol class="lines">{lines}</ol>'
    links = f'<a href="{escape(visit.place.url(player=visit.me))}">Show in table</a>'
    if me.country and "country" in view.board.rules.segments and not view.segment:
        address = visit.place.url(segment=f"country:{me.country}")
        links += f'<a href="{escape(address)}">My country</a>'
    if spread.bars:
        x = spread.x(spread.column.parse(me.score))
        anchor = "start" if x < 20 else "end" if x > 80 else "middle"
        here = (
            f'<svg id="here" data-region><line x1="{x:.1f}%" x2="{x:.1f}%" y1="-4" y2="100%"/>'
            f'<text x="{x:.1f}%" y="-10" text-anchor="{anchor}">You are here</text></svg>'
        )
    return {"me": _card(visit, details, summary, links), "here": here}


def _card(visit: Visit, details: str, summary: str, links: str = "") -> str:
    return (
        f'<section id="me" class="card me" data-region data-me="{escape(visit.me)}" aria-labelledby="me-title">'
        f'<div class="summary"><h2 id="me-title">My rank</h2>{summary}</div>'
        '<button id="me-more" class="button small" popovertarget="around">Around me</button>'
        f'<div id="around" popover>{details}<form method="post" action="{escape(visit.place.url("choose/"))}">{links}'
        f'<button class="plain" name="action" value="forget">{"Sign out" if visit.signed_in else "Not me"}</button>'
        "</form></div></section>"
    )


async def _gap(view: View, standing: Standing) -> str:
    me, column = standing.me, view.board.rules.columns[0]
    if me.rank is None:
        return "An unofficial entry takes no rank"
    ranked = [row for row in standing.rows if row.rank]
    if me.rank == 1:
        rival = next((row for row in ranked if row is not me), None)
    elif not (rival := next((row for row in reversed(ranked) if (row.rank or 0) < me.rank), None)):
        # The neighbours all share this rank.
        rival = next(iter((await top.top(view, 1, me.rank - 2)).rows), None)
    if rival is None or rival.rank is None:
        return f"<b>{me.display}</b>"
    if gap := abs(column.parse(rival.score) - column.parse(me.score)):
        return f"<b>{column.display(gap)}</b> {'ahead of' if me.rank == 1 else 'behind'} #{rival.rank:,}"
    return "Sharing the lead" if rival.rank == me.rank else f"Same score as #{rival.rank:,}"


async def _hidden_score(visit: Visit) -> str:
    if visit.view.frozen and visit.viewer.player_in(visit.view.game.id) == visit.me:
        with suppress(NotFound):
            own = await rank.own_score(visit.viewer, visit.view)
            return f'<p class="gap">Your score now: <b>{own.display}</b>. Only you see it.</p>'
    return ""
