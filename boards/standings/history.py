"""A board's results, newest first, for its organisers. Synchronous."""

from datetime import datetime
from typing import Literal

from django.db.models import F, QuerySet
from django.utils import timezone
from msgspec import Raw, Struct

from boards.models import Player, Submission
from boards.models.loading import shown_before
from boards.models.specs import BoardSpec
from boards.rules.selection import COUNTED, HELD, VOIDED

type State = Literal["counted", "held", "voided"]
STATES: dict[int, State] = {COUNTED: "counted", HELD: "held", VOIDED: "voided"}


class Record(Struct):
    """A stored result. `reason` says why it is held or was voided."""

    id: str
    player: str
    name: str
    score: str
    tiebreakers: list[str]
    bonus: str
    display: str
    match: str | None
    at: datetime
    received_at: datetime
    state: State
    replaced: bool
    reason: str | None
    metadata: Raw


class Records(Struct):
    results: list[Record]
    # The `before` that gives the following page.
    next: int | None


def visible(board: BoardSpec, live: bool = False) -> QuerySet[Submission]:
    """The results that no freeze hides; with `live`, all of them."""
    return shown_before(Submission.objects.filter(board_id=board.id), _cutoff(board, live))


def page(
    board: BoardSpec,
    limit: int = 100,
    before: int | None = None,
    player: str | None = None,
    state: State | None = None,
    live: bool = False,
) -> Records:
    found, newest_first = visible(board, live), F("number").desc()
    if before is not None:
        found = found.filter(number__lt=before)
    if player is not None:
        known = (
            Player.objects.filter(game_id=board.game_id, external_id=player).first() if player.isprintable() else None
        )
        # The sum keeps the planner from walking the whole board in order, in search of one player.
        found, newest_first = found.filter(player_id=known.id if known else 0), (F("number") + 0).desc()
    if state is not None:
        found = found.filter(state=next(code for code, name in STATES.items() if name == state))
    if state == "held":
        found = found.filter(replaced_at=None)
    rows = list(found.order_by(newest_first)[: limit + 1])
    return Records(records(board, rows[:limit], live), rows[limit - 1].number if len(rows) > limit else None)


def records(board: BoardSpec, submissions: list[Submission], live: bool = True) -> list[Record]:
    cutoff = _cutoff(board, live)
    first, *others = board.rules.columns
    players = Player.objects.only("external_id", "name").in_bulk({row.player_id for row in submissions})
    return [
        Record(
            row.public_id,
            player.external_id,
            str(player),
            first.text(row.score),
            [column.text(value) for column, value in zip(others, row.tiebreakers, strict=True)],
            first.text(row.bonus),
            first.display(row.score + row.bonus),
            row.match,
            row.at,
            row.received_at,
            STATES[row.state],
            row.replaced_at is not None and (cutoff is None or row.replaced_at < cutoff),
            row.reason,
            Raw(row.metadata or "null"),
        )
        for row in submissions
        if (player := players.get(row.player_id))
    ]


def _cutoff(board: BoardSpec, live: bool) -> datetime | None:
    return board.freezes_at if not live and board.frozen(timezone.now()) else None
