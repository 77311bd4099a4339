"""Loads the pictures in specs.py from the tables."""

from collections import defaultdict
from dataclasses import fields
from datetime import datetime
from functools import cache

import msgspec
from django.db.models import Q, QuerySet

from boards.models import ApiKey, Board, Game, Period, Ranking, Site, Stream, Submission, sql
from boards.models.specs import BoardSpec, GameSpec, KeySpec, PeriodSpec, RankingSpec, StreamSpec
from boards.rules.board import Rules
from boards.rules.selection import Selection

PERIOD_FIELDS = [field.name for field in fields(PeriodSpec) if field.name != "rankings"]
CURRENT_PERIODS = """
    SELECT p.id FROM unnest($1::bigint[]) AS b(id), LATERAL (
        (SELECT id FROM boards_period WHERE board_id = b.id AND state IN ('open', 'closing'))
        UNION (SELECT id FROM boards_period WHERE board_id = b.id AND state = 'final' ORDER BY ends_at DESC LIMIT 24)
        UNION (SELECT id FROM boards_period WHERE board_id = b.id AND state = 'final' AND schedule = ''
               ORDER BY starts_at DESC LIMIT 1)
    ) AS p
"""


@cache
def site_name() -> str:
    return Site.objects.get().name


def load_game(game_id: int, previous: GameSpec | None = None) -> GameSpec:
    """The game's settings. Boards that have not changed since `previous` are taken from it."""
    with sql.snapshot():
        game = Game.objects.select_related("directory", "counter").get(id=game_id)
        revisions = sql.rows("SELECT id, revision FROM boards_board WHERE game_id = $1 AND slug IS NOT NULL", game_id)
        known = previous.boards if previous else {}
        boards = {id: known[id] for id, revision in revisions if id in known and known[id].revision == revision}
        boards |= _load_boards([id for id, _ in revisions if id not in boards])
        keys = ApiKey.objects.filter(game_id=game_id, revoked_at=None)
        return GameSpec(
            id=game.id,
            slug=game.slug,
            title=game.title,
            is_demo=game.is_demo,
            revision=game.counter.revision,
            directory=StreamSpec(game.directory.id, game.directory.token, 1, game_id=game.id),
            keys={key.digest: KeySpec(key.id, game.id, key.scope, key.hint) for key in keys},
            boards=dict(sorted(boards.items())),
        )


def load_periods(periods: QuerySet[Period]) -> list[tuple[int, PeriodSpec]]:
    """Each period, with the id of its board."""
    with sql.snapshot():
        found = list(periods)
        rankings = defaultdict(list)
        for ranking in Ranking.objects.filter(period__in=found).select_related("stream").order_by("id"):
            rankings[ranking.period_id].append(_ranking(ranking))
    return [
        (
            row.board_id,
            PeriodSpec(**{name: getattr(row, name) for name in PERIOD_FIELDS}, rankings=(*rankings[row.id],)),
        )
        for row in found
    ]


def find_period(board: BoardSpec, key: str) -> PeriodSpec | None:
    """A stored period, however old."""
    if key in board.periods:
        return board.periods[key]
    return next((period for _, period in load_periods(Period.objects.filter(board_id=board.id, key=key))), None)


def load_streams(least: int = 0, most: int = 2**62) -> list[StreamSpec]:
    """Those within a range of sizes, smallest first."""
    found = Stream.objects.filter(size__range=(least, most)).order_by("size")
    return [StreamSpec(*row) for row in found.values_list("id", "token", "shards", "directory_of__id", "ranking__id")]


def shown_before(results: QuerySet[Submission], cutoff: datetime | None) -> QuerySet[Submission]:
    """Those that a freeze at this time does not hide; `Stored.hidden_by` asks the same of one result."""
    return results.filter(Q(revision=0) | Q(received_at__lt=cutoff), at__lt=cutoff) if cutoff else results


def _load_boards(ids: list[int]) -> dict[int, BoardSpec]:
    if not ids:
        return {}
    current = [id for (id,) in sql.rows(CURRENT_PERIODS, sql.integers(ids))]
    periods: dict[int, dict[str, PeriodSpec]] = defaultdict(dict)
    for board_id, period in load_periods(Period.objects.filter(id__in=current).order_by("id")):
        periods[board_id][period.key] = period
    return {
        board.id: BoardSpec(
            id=board.id,
            game_id=board.game_id,
            slug=board.slug or "",
            revision=board.revision,
            rules=msgspec.convert(board.rules, Rules),
            unscheduled_until=board.unscheduled_until,
            periods=periods[board.id],
        )
        for board in Board.objects.filter(id__in=ids)
    }


def _ranking(row: Ranking) -> RankingSpec:
    stream = StreamSpec(row.stream.id, row.stream.token, row.stream.shards, ranking_id=row.id) if row.stream else None
    selection = Selection(row.starts_at, row.ends_at, row.cutoff, row.attempts, row.entrants_only)
    return RankingSpec(row.id, row.state, selection, tuple(row.segments), stream)
