"""Tells the feed who leads each public table. The worker does it, so that a write pays nothing for it."""

from collections.abc import Iterable
from contextlib import suppress
from datetime import datetime

from django.utils import timezone

from boards.ledger import jobs, podium
from boards.ledger.write import writing
from boards.mirror import repair
from boards.models import Entry, Stream, Submission, sql
from boards.models.consumers import Leader
from boards.models.players import player_key
from boards.models.specs import BoardSpec, PeriodSpec, StreamSpec
from boards.rules import order
from boards.rules.errors import Refusal

CHANGED = "leader.changed"

# The version of each table when its leader was last settled, so that a quiet table costs no call to Redis.
_settled: dict[StreamSpec, str] = {}


def notice(boards: Iterable[BoardSpec]) -> None:
    # With two workers looking at once, the one with the older view could announce a leader who has been passed.
    with sql.exclusive("leaders") as mine:
        if mine:
            _notice(boards)


def _notice(boards: Iterable[BoardSpec]) -> None:
    now = timezone.now()
    importing = set(jobs.unfinished().filter(kind="import").values_list("board_id", flat=True))
    tables = {
        stream: (board, period)
        for board in boards
        for period in board.open_periods
        if board.id not in importing and (stream := _public_table(board, period, now))
    }
    for stream in _settled.keys() - tables.keys():
        del _settled[stream]
    versions = dict(Stream.objects.filter(id__in=[stream.id for stream in tables]).values_list("id", "tag"))
    for stream, (board, period) in tables.items():
        # A board may be deleted meanwhile, or its mirror be away; neither must hold up the others.
        with suppress(Refusal):
            if (version := versions.get(stream.id)) != _settled.get(stream) and _settle(board, period, stream):
                _settled[stream] = version or ""


def _public_table(board: BoardSpec, period: PeriodSpec, now: datetime) -> StreamSpec | None:
    if board.frozen(now) or period.final or period.backfilled or (period.starts_at and period.starts_at > now):
        return None
    ranking = board.ranking(period, now)
    return ranking.stream if ranking else None


def _settle(seen: BoardSpec, period: PeriodSpec, stream: StreamSpec) -> bool:
    """False if it must be looked at again."""
    if not repair.follows_log(stream):
        return False
    member = podium.holder(stream, 1)
    player_id = player_key(seen.game_id, order.player_of(member)) if member else None
    before = Leader.objects.filter(period_id=period.id).values_list("player_id", flat=True).first()
    if player_id == before:
        return True
    with writing(seen.game_id) as write:
        board = write.board(seen.id)
        if period.key not in board.periods or _public_table(board, board.periods[period.key], write.now) != stream:
            return False
        if member and player_id:
            # A ban or a void may have come since Redis was asked.
            entry = Entry.objects.filter(ranking__stream_id=stream.id, player_id=player_id).first()
            if entry is None or bytes(entry.member) > member:
                return False
            data = {"period": period.key, "player_id": player_id, "previous_id": before, "noticed_at": write.now}
            write.emit(CHANGED, board.id, data | _lead(board, bytes(entry.member)))
        Leader.objects.update_or_create(period_id=period.id, defaults={"player_id": player_id})
    return True


def _lead(board: BoardSpec, member: bytes) -> dict[str, object]:
    columns, reached = board.rules.columns, order.reached_of(member)
    result = Submission.objects.filter(board_id=board.id, number=reached % 2**order.NUMBER_BITS)
    values = order.decode_values(columns, member)
    return {
        "values": [column.text(value) for column, value in zip(columns, values, strict=True)],
        "reached_at": order.time_of(reached),
        "imported": result.filter(import_id__isnull=False).exists(),
    }
