"""Opens scheduled periods. The first result opens one, so it starts on time with or without the worker."""

from datetime import datetime

from boards.ledger import rankings
from boards.ledger.write import Write
from boards.models import Period
from boards.models.loading import find_period
from boards.models.specs import BoardSpec, PeriodSpec
from boards.rules.errors import NotFound
from boards.rules.schedules import Schedule, Window


def periods_at(write: Write, board_id: int, at: datetime, only: str | None = None) -> list[PeriodSpec]:
    """The open periods that count a result of this time, contests first."""
    board = write.board(board_id)
    periods = [contest for contest in board.contests if contest.holds(at) and only in (None, contest.key)]
    for schedule in board.schedules.values():
        window = board.window(schedule, at if schedule.repeats else write.now)
        if only in (None, window.key) and (window.starts_at is None or window.starts_at <= at):
            periods.append(_period(write, board_id, schedule, window))
    return [period for period in periods if not period.final]


def open_current(write: Write, board_id: int) -> None:
    board = write.board(board_id)
    for schedule in board.schedules.values():
        _period(write, board_id, schedule, board.window(schedule, write.now))


def lacks_current(board: BoardSpec, now: datetime) -> bool:
    return any(board.window(schedule, now).key not in board.periods for schedule in board.schedules.values())


def stored_period(board: BoardSpec, key: str) -> PeriodSpec:
    if period := key.isprintable() and find_period(board, key):
        return period
    raise NotFound("period: this board has no such period")


def _period(write: Write, board_id: int, schedule: Schedule, window: Window) -> PeriodSpec:
    board = write.board(board_id)
    if period := board.periods.get(window.key):
        return period
    if (board_id, window.key) not in write.old_periods:
        write.old_periods[board_id, window.key] = find_period(board, window.key)
    if period := write.old_periods[board_id, window.key]:
        return period
    row = Period.objects.create(
        board_id=board_id,
        key=window.key,
        schedule=schedule.name,
        starts_at=window.starts_at if schedule.repeats else None,
        ends_at=window.ends_at,
        opened_at=write.now,
        backfilled=window.ends_at is not None and window.ends_at <= write.now,
    )
    # Every result opens its own periods, so only one from before the schedule existed can be in this window.
    since = board.unscheduled_until
    empty = since is None or (window.starts_at is not None and since < window.starts_at)
    period = PeriodSpec(row.key, row.schedule, row.starts_at, row.ends_at, row.id)
    for selection in rankings.wanted(board, period, write.now):
        rankings.create(write, board, period, selection, empty)
    return write.reload(board_id).periods[window.key]
