"""How many results a game's boards have taken, and when. Nothing here counts the history. Synchronous."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from itertools import pairwise
from typing import Final, NamedTuple

from django.utils import timezone

from boards.models import BoardCounter, sql
from boards.models.specs import BoardSpec, GameSpec
from boards.rules.selection import HELD

CHART_MINUTES = 60
HELD_COUNTED = 100

# Results are numbered in the order received, so a binary search on the key finds how many came before a time.
RECEIVED_BEFORE: Final = """
    WITH RECURSIVE search(board, moment, low, high) AS (
        SELECT board_id, moment, CASE WHEN received_at < moment THEN submissions ELSE 0 END, submissions
        FROM boards_boardcounter, unnest($2::timestamptz[]) AS moment WHERE board_id = ANY($1::int8[])
        UNION ALL
        SELECT board, moment, CASE WHEN later THEN low ELSE middle END, CASE WHEN later THEN middle - 1 ELSE high END
        FROM search CROSS JOIN LATERAL (SELECT (low + high + 1) / 2 AS middle) AS m LEFT JOIN LATERAL (
            SELECT received_at >= moment AS later FROM boards_submission
            WHERE board_id = board AND number <= middle ORDER BY number DESC LIMIT 1
        ) AS s ON true
        WHERE low < high
    )
    SELECT moment, sum(low)::int8 FROM search WHERE low = high GROUP BY moment
"""
TOTALS: Final = f"""
    SELECT c.board_id, submissions, (
        SELECT count(*) FROM (
            SELECT FROM boards_submission WHERE board_id = c.board_id AND state = {HELD} AND replaced_at IS NULL
            ORDER BY number LIMIT {HELD_COUNTED + 1}
        ) AS held
    ) FROM boards_boardcounter AS c WHERE c.board_id = ANY($1::int8[])
"""


class Minute(NamedTuple):
    starts_at: datetime
    results: int


class Totals(NamedTuple):
    received: int
    # At most one more than HELD_COUNTED.
    held: int


def per_minute(game: GameSpec) -> list[Minute]:
    """The last hour, ending with the minute that is under way."""
    end = timezone.now().replace(second=0, microsecond=0) + timedelta(minutes=1)
    edges = [end - timedelta(minutes=back) for back in range(CHART_MINUTES, -1, -1)]
    active = BoardCounter.objects.filter(board_id__in=game.boards, received_at__gte=edges[0])
    counts = received_before(list(active.values_list("board_id", flat=True)), edges)
    return [Minute(edge, high - low) for edge, (low, high) in zip(edges, pairwise(counts), strict=False)]


def received_before(board_ids: list[int], moments: Sequence[datetime]) -> list[int]:
    found = dict(sql.rows(RECEIVED_BEFORE, sql.integers(board_ids), list(moments)))
    return [found.get(moment, 0) for moment in moments]


def totals(boards: Sequence[BoardSpec]) -> dict[int, Totals]:
    """By board id."""
    return {id: Totals(*counts) for id, *counts in sql.rows(TOTALS, sql.integers([board.id for board in boards]))}
