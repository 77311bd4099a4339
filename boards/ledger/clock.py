"""What the passing of time does to a board: periods start, end and close, and rolling windows move."""

from datetime import datetime

from boards.ledger import jobs, rankings, scheduling
from boards.ledger.write import Write, writing
from boards.models import Period, Stream, Submission
from boards.models.specs import BoardSpec, PeriodSpec
from boards.rules.selection import HELD

STARTED, ENDED, WAITING = "period.started", "period.ended", "period.waiting"


def is_due(board: BoardSpec, now: datetime) -> bool:
    """Whether `advance` may have something to do. It reads no table, so the worker can ask every second."""
    return scheduling.lacks_current(board, now) or any(
        _news(period, now) or _past_grace(board, period, now) or _drifted(board, period, now)
        for period in board.open_periods
    )


def advance(game_id: int, board_id: int) -> None:
    with writing(game_id) as write:
        scheduling.open_current(write, board_id)
        board = rankings.reconcile(write, board_id)
        if [period for period in board.open_periods if _advance(write, board, period)]:
            write.settings_changed(board_id)


def held_results(board: BoardSpec, period: PeriodSpec) -> bool:
    """Whether the period has results that wait for review, which keeps it from becoming final."""
    held = Submission.objects.filter(board_id=board.id, state=HELD, replaced_at=None, player__banned=False)
    return bool(period.ends_at) and held.filter(at__gte=period.starts_at, at__lt=period.ends_at).exists()


def _advance(write: Write, board: BoardSpec, period: PeriodSpec) -> bool:
    news = _news(period, write.now)
    if not news and _past_grace(board, period, write.now) and rankings.settled(board, period, write.now):
        # A thaw may still move players to other segments.
        if jobs.unfinished().filter(board_id=board.id, kind__in=("import", "thaw")).exists():
            return False
        if not held_results(board, period):
            _close(board, period)
            return True
        news = WAITING if period.announced != WAITING else None
    if news:
        Period.objects.filter(id=period.id).update(announced=news)
        if not period.backfilled:
            write.emit(news, board.id, {"period": period.key, "starts_at": period.starts_at, "ends_at": period.ends_at})
    return bool(news)


def _close(board: BoardSpec, period: PeriodSpec) -> None:
    """This holds the lock that writes take, so no result can slip in between the last write and the archive."""
    Period.objects.filter(id=period.id).update(state="closing")
    [whole] = [ranking for ranking in period.rankings if ranking.selection.cutoff is None]
    for ranking in period.rankings:
        if ranking is not whole:
            rankings.retire(board.game_id, ranking)
    size = Stream.objects.get(ranking__id=whole.id).size
    data = {"period": period.key, "ranking": whole.id}
    jobs.enqueue(board.game_id, "archive", f"Archiving {period.title or period.key}", board.id, data, size)


def _news(period: PeriodSpec, now: datetime) -> str | None:
    if period.starts_at is None or period.ends_at is None or period.backfilled:
        return None
    if not period.announced:
        return STARTED if period.starts_at <= now else None
    return ENDED if period.announced == STARTED and period.ends_at <= now else None


def _past_grace(board: BoardSpec, period: PeriodSpec, now: datetime) -> bool:
    final_at = board.final_at(period)
    return final_at is not None and final_at <= now and not board.frozen(now)


def _drifted(board: BoardSpec, period: PeriodSpec, now: datetime) -> bool:
    schedule = board.schedules.get(period.schedule)
    if schedule is None or schedule.kind != "rolling":
        return False
    return not {ranking.selection for ranking in period.rankings} >= set(rankings.wanted(board, period, now))
