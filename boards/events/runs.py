"""Reads the feed's table. A row is a run: one event, or several results that were stored together."""

from collections.abc import Sequence
from datetime import datetime
from typing import Any, Final

import msgspec
from msgspec import Struct, structs

from boards.models import GameCounter, sql

OF_GAME: Final = (
    "SELECT number, count, tag, type, board_id, data::text, created_at FROM boards_event WHERE game_id = $1"
)
STARTING_AT: Final = f"""
    ({OF_GAME} AND number <= $2 ORDER BY number DESC LIMIT 1)
    UNION ALL ({OF_GAME} AND number > $2 ORDER BY number LIMIT $3) ORDER BY number
"""
HOLDING: Final = f"""
    SELECT e.* FROM unnest($2::int8[]) AS x(n), LATERAL ({OF_GAME} AND number <= x.n ORDER BY number DESC LIMIT 1) AS e
"""
BETWEEN: Final = f"""
    {OF_GAME} AND number > $2 AND number <= $3 AND $4::jsonb ? type
        AND ($5::int8 IS NULL OR board_id IS NULL OR board_id = $5) ORDER BY number LIMIT $6
"""
AS_OF: Final = f"{OF_GAME} AND number <= $2 AND created_at <= $3 ORDER BY number DESC LIMIT 1"


class Run(Struct, gc=False):
    number: int
    count: int
    tag: str
    type: str
    board_id: int | None
    data: dict[str, Any]
    created_at: datetime

    @property
    def last(self) -> int:
        return self.number + self.count - 1

    def event_id(self, number: int) -> str:
        return f"evt_{self.tag}_{number}"

    def part(self, first: int, last: int) -> Run:
        """Those of its events whose numbers are in this range."""
        first, last = max(first, self.number), min(last, self.last)
        data = {"first": self.data["first"] + first - self.number} if first > self.number else self.data
        return structs.replace(self, number=first, count=last - first + 1, data=data)


def head(game_id: int) -> int:
    """The number of the game's latest event."""
    return GameCounter.objects.values_list("events", flat=True).get(game_id=game_id)


def starting_at(game_id: int, number: int, limit: int) -> list[Run]:
    """The run that holds this number, if it is still kept, and up to `limit` after it, as of one moment."""
    return _runs(sql.rows(STARTING_AT, game_id, number, limit))


def after(found: Sequence[Run], number: int, limit: int) -> list[Run]:
    """The first `limit` events of these runs that come after a number."""
    later = [run for run in found if run.last > number]
    first = max(number + 1, later[0].number) if later else 0
    return [run.part(first, first + limit - 1) for run in later if run.number < first + limit]


def holding(game_id: int, numbers: list[int]) -> list[Run]:
    """A run of one for each number whose event is still kept."""
    found = _runs(sql.rows(HOLDING, game_id, sql.integers(numbers)))
    by_first = {run.number: run for run in found}.values()
    return [run.part(n, n) for run in by_first for n in numbers if run.number <= n <= run.last]


def between(game_id: int, low: int, high: int, types: list[str], board_id: int | None, limit: int) -> list[Run]:
    """The runs of some types after `low`. With a board, its own and those that belong to no board."""
    return _runs(sql.rows(BETWEEN, game_id, low, high, sql.json(types), board_id, limit))


def as_of(game_id: int, number: int, moment: datetime) -> Run | None:
    """The last run, up to this number, that had been written by a moment."""
    return next(iter(_runs(sql.rows(AS_OF, game_id, number, moment))), None)


def _runs(rows: list[Any]) -> list[Run]:
    return [
        Run(n, count, tag, kind, board, msgspec.json.decode(data), at) for n, count, tag, kind, board, data, at in rows
    ]
