"""Turns members and profiles into the rows that every interface shows."""

from collections.abc import Sequence
from datetime import datetime
from typing import Literal

from msgspec import Struct

from boards.rules import limits, order, ranks
from boards.rules.columns import Column
from boards.rules.profiles import Look, Profile
from boards.rules.ranks import Slice
from boards.standings.views import View

REMOVED = Look("Removed player")


class Row(Struct, gc=False):
    """`rank` is null for an unofficial entrant, and `player` for one banned or erased since a period became final.

    `position` counts rows from 1. `movement` is the places gained since the day began.
    """

    rank: int | None
    position: int
    player: str | None
    name: str
    country: str | None
    avatar: str | None
    score: str
    tiebreakers: list[str]
    display: str
    reached_at: datetime
    movement: int | Literal["new"] | None

    def values(self, columns: Sequence[Column]) -> list[int]:
        return [column.parse(value) for column, value in zip(columns, (self.score, *self.tiebreakers), strict=True)]


def rows_of(view: View, piece: Slice, profiles: Sequence[Profile | None], moving: bool = True) -> list[Row]:
    board = view.board
    columns = board.rules.columns
    first, others = columns[0], columns[1:]
    baseline = view.period.baseline_ranks if moving and view.moving else None
    rows, position = [], piece.start
    for member, rank, profile in zip(piece.members, ranks.ranks(piece, board.rules.ties), profiles, strict=True):
        if profile is None or profile.banned:
            player, look = None, REMOVED
        else:
            player, look = profile.id, profile.look_on(board.id) if profile.pins else profile.look
        values = order.decode_values(columns, member)
        position += 1
        rows.append(
            Row(
                rank,
                position,
                player,
                look.name or player or "",
                look.country or None,
                look.avatar or None,
                first.text(values[0]),
                [column.text(value) for column, value in zip(others, values[1:], strict=True)] if others else [],
                first.display(values[0]),
                order.time_reached(member),
                None if baseline is None or rank is None else _movement(baseline, order.player_of(member), rank),
            )
        )
    return rows


def _movement(baseline: dict[int, int], number: int, rank: int) -> int | Literal["new"] | None:
    if number in baseline:
        return baseline[number] - rank
    # Further down, a player who is missing from the baseline may only have been below its end.
    return "new" if rank <= limits.MOVEMENT_ROWS // 2 else None
