"""What a board page, an embed and a socket all say about a table."""

from datetime import UTC, datetime
from html import escape
from typing import Any

from django.conf import settings

from boards.pages import labels, markup
from boards.pages.places import Place
from boards.rules.sentence import sentence
from boards.standings import periods
from boards.standings.top import Page
from boards.standings.views import View

STALE = " data-stale"


def edition(view: View) -> str:
    """When this changes, more than the rows has, and a browser fetches the page again."""
    return f"{view.period.key} {view.period.final} {view.frozen} {len(view.board.rules.columns)}"


def phase(view: View) -> str:
    return periods.phase(view.period, datetime.now(UTC))


def socket(view: View, place: Place, **fields: object) -> str:
    return "" if view.period.final else f"/ws/pages/{place.board}/{place.query_with(**fields)}"


def context(view: View, place: Place) -> dict[str, Any]:
    return {
        "site": settings.PUBLIC_URL,
        "place": place,
        "game": view.game,
        "rules": view.board.rules,
        "sentence": sentence(view.board.rules),
        "period": view.period,
        "period_label": labels.period(view.board, view.period),
        "segment_label": labels.segment(view.segment),
        "phase": phase(view),
        "frozen": view.frozen,
        "freezes_at": view.board.freezes_at,
        "edition": edition(view),
    }


def slots(view: View, page: Page) -> dict[str, str]:
    leaders = (f"{row.rank}. {row.name} ({row.display}) · " for row in page.rows[:3] if row.rank)
    return {
        "rows": markup.body_of(view, page),
        "total": labels.players(page.total),
        "leaders": page.table.rendered("leaders", lambda: escape("".join(leaders))),
        "stale": STALE if page.stale else "",
    }
