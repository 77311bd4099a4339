"""Notes the top of each table as the day begins, so that readers can tell who has moved since."""

from datetime import datetime, timedelta

from boards import background
from boards.ledger.write import writing
from boards.mirror.items import pack
from boards.mirror.ranking import RankingReader
from boards.models import Period
from boards.models.specs import BoardSpec, PeriodSpec
from boards.rules import limits, order, ranks, schedules
from boards.rules.ranks import Extent

# Later than this, the table is no longer the one that the day began with, and no movement is shown that day.
LATEST = timedelta(minutes=10)


def due(board: BoardSpec, now: datetime) -> list[PeriodSpec]:
    midnight, today = board.today(now).starts_at, schedules.local_day(now, board.zone)
    if midnight is None or now - midnight > LATEST or board.frozen(now):
        return []
    running = (p for p in board.open_periods if p.holds(now) and (p.starts_at is None or p.starts_at < midnight))
    return [period for period in running if period.baseline_day != today]


def mark(board: BoardSpec, periods: list[PeriodSpec], now: datetime) -> None:
    baselines = {}
    for period in periods:
        if (ranking := board.ranking(period, now)) and ranking.stream:
            extent = Extent("", 0, limits.MOVEMENT_ROWS, shared=board.rules.ties == "shared")
            top = background.wait(RankingReader(ranking.stream).at_position(extent, 0))
            pairs = zip(top.members, ranks.ranks(top, board.rules.ties), strict=True)
            baselines[period.id] = pack({order.player_of(member): rank for member, rank in pairs if rank})
    with writing(board.game_id) as write:
        for id, baseline in baselines.items():
            Period.objects.filter(id=id).update(baseline=baseline, baseline_day=schedules.local_day(now, board.zone))
        write.settings_changed(board.id)
