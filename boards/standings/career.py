"""One player across the boards of a game: where they stand, and their results."""

import asyncio
from contextlib import suppress
from datetime import datetime
from typing import NamedTuple

from django.db.models import Q
from django.utils import timezone

from boards.models.players import player_key
from boards.models.specs import BoardSpec
from boards.rules.errors import NotFound, Unavailable
from boards.rules.selection import COUNTED
from boards.standings import history, rank, views
from boards.standings.access import Viewer
from boards.standings.lookups import look_up
from boards.standings.rank import Standing
from boards.standings.views import View

BOARDS = 30
RESULTS = 200


class Placing(NamedTuple):
    view: View
    # What to ask for to get this view: a schedule's name, or a period's key.
    period: str
    standing: Standing


class Played(NamedTuple):
    at: datetime
    # With the bonus, in the column's unit.
    score: int
    tiebreakers: list[int]
    metadata: str | None


async def standing_if_any(view: View, player: str, around: int = 0) -> Standing | None:
    with suppress(NotFound):
        return await rank.standing(view, player, around)
    return None


async def placings(viewer: Viewer, view: View, player: str) -> list[Placing]:
    """In the current periods of the view's board, and of the game's other listed boards. The view's own come first."""
    listed = ("public", "private") if viewer.game_id == view.game.id else ("public",)
    others = [board for board in view.game.boards.values() if board.rules.visibility in listed and board != view.board]
    wanted = [(board, name) for board in [view.board, *others[:BOARDS]] for name in _current_periods(board)]
    if not any(view.board.window(one, timezone.now()).key == view.period.key for one in view.board.schedules.values()):
        wanted.insert(0, (view.board, view.period.key if view.ranking else ""))
    found = await asyncio.gather(*(_placing(viewer, *one, player) for one in dict.fromkeys(wanted)))
    return list({placing.view: placing for placing in found if placing}.values())


def _current_periods(board: BoardSpec) -> list[str]:
    return [*board.schedules, *(contest.key for contest in board.contests[:1])]


async def _placing(viewer: Viewer, board: BoardSpec, period: str, player: str) -> Placing | None:
    try:
        view = await views.open_view(viewer, board, period)
    except Unavailable:
        # One period that is being ranked again should not take the whole page with it.
        return None
    standing = await standing_if_any(view, player)
    return Placing(view, period, standing) if standing else None


async def results(view: View, player: str) -> list[Played]:
    """The latest results that count on the board and that no freeze hides, newest first."""
    [found] = await view.directory.find([player])
    if not found or found[1].banned:
        return []
    return await look_up(_results, view.board, player_key(view.game.id, found[0]))


def _results(board: BoardSpec, player_id: int) -> list[Played]:
    standing = Q(replaced_at=None)
    if board.frozen(timezone.now()):
        standing |= Q(replaced_at__gte=board.freezes_at)
    found = history.visible(board).filter(standing, player_id=player_id, state=COUNTED).order_by("-at", "-number")
    return [
        Played(row.at, row.score + row.bonus, row.tiebreakers, row.metadata if board.rules.public_metadata else None)
        for row in found[:RESULTS]
    ]
