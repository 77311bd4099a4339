"""Keeps each open period's rankings matched to what its board now asks for.

New dates, a freeze, a lifted freeze, other segments or shards, a rolling window's next day and a reopening are all
handled alike: a ranking that fits is kept, one that is missing is built beside the old, and the old then goes.
"""

from datetime import datetime
from itertools import product

from django.db.models import QuerySet
from msgspec import structs

from boards.ledger import jobs
from boards.ledger.write import Write
from boards.models import Period, Ranking, Stream
from boards.models.loading import load_periods
from boards.models.specs import BoardSpec, PeriodSpec, RankingSpec, StreamSpec
from boards.rules.selection import Selection

# Readers that chose a ranking just before it was retired get this long to finish.
RETIRE_SECONDS = 5


def wanted(board: BoardSpec, period: PeriodSpec, now: datetime) -> list[Selection]:
    starts = [period.starts_at]
    if (schedule := board.schedules.get(period.schedule)) and schedule.kind == "rolling":
        # Tomorrow's window is kept ready, so that midnight needs no job.
        starts = [schedule.window(day, board.zone).starts_at for day in (now, board.today(now).ends_at or now)]
    cutoffs = [board.freezes_at, None] if board.freezes_at else [None]
    return [
        Selection(start, period.ends_at, cutoff, period.attempts, period.entrants_only)
        for start, cutoff in product(starts, cutoffs)
    ]


def settled(board: BoardSpec, period: PeriodSpec, now: datetime) -> bool:
    """Whether the period has just the rankings that it should, all ready."""
    have = [ranking.selection for ranking in period.rankings if ranking.state == "ready" and _shaped(board, ranking)]
    return len(have) == len(period.rankings) and set(have) == set(wanted(board, period, now))


def reconcile(write: Write, board_id: int) -> BoardSpec:
    board = write.board(board_id)
    changed = [
        _reconcile(write, board, period) for period in board.open_periods if not settled(board, period, write.now)
    ]
    return write.reload(board_id) if any(changed) else board


def create(write: Write, board: BoardSpec, period: PeriodSpec, selection: Selection, empty: bool) -> None:
    stream = Stream.objects.create(shards=board.rules.shards)
    ranking = Ranking.objects.create(
        period_id=period.id,
        stream=stream,
        state="ready" if empty else "building",
        segments=list(board.rules.segments),
        **structs.asdict(selection),
    )
    write.items(StreamSpec(stream.id, stream.token, stream.shards, ranking_id=ranking.id))
    if not empty:
        last = write.count(board.id).submissions
        data = {"ranking": ranking.id, "before": last + 1}
        jobs.enqueue(board.game_id, "refold", f"Ranking {period.title or period.key}", board.id, data, total=last)


def drop_periods(game_id: int, periods: QuerySet[Period]) -> None:
    for _, period in load_periods(periods):
        for ranking in period.rankings:
            retire(game_id, ranking)
    periods.delete()


def retire(game_id: int, ranking: RankingSpec) -> None:
    Ranking.objects.filter(id=ranking.id).delete()
    release_stream(game_id, ranking)
    jobs.enqueue(game_id, "purge_ranking", "Removing an old ranking", None, {"id": ranking.id}, delay=RETIRE_SECONDS)


def release_stream(game_id: int, ranking: RankingSpec) -> None:
    if ranking.stream:
        Stream.objects.filter(id=ranking.stream.id).delete()
        data = structs.asdict(ranking.stream)
        jobs.enqueue(game_id, "purge_mirror", "Freeing memory", None, data, delay=RETIRE_SECONDS)


def _reconcile(write: Write, board: BoardSpec, period: PeriodSpec) -> bool:
    latest = write.count(board.id).latest_at
    spare = [ranking for ranking in period.rankings if ranking.state != "outgoing" and _shaped(board, ranking)]
    missing = wanted(board, period, write.now)
    kept: list[RankingSpec] = []
    changed, ready = False, True
    # Exact matches are paired first, so that the public and the live ranking never swap places.
    for exact, selection in product((True, False), list(missing)):
        fits = (r for r in spare if r.selection == selection or (not exact and _alike(r.selection, selection, latest)))
        if selection in missing and (ranking := next(fits, None)):
            spare.remove(ranking)
            missing.remove(selection)
            kept.append(ranking)
            ready &= ranking.state == "ready"
            if not exact:
                changed = True
                Ranking.objects.filter(id=ranking.id).update(**structs.asdict(selection))
    for selection in missing:
        empty = latest is None or (selection.starts_at is not None and latest < selection.starts_at)
        create(write, board, period, selection, empty)
        changed, ready = True, ready and empty
    for ranking in set(period.rankings) - set(kept):
        if ready or ranking.state == "building":
            retire(board.game_id, ranking)
            changed = True
        elif ranking.state == "ready":
            # It is shown until its successor is ready, but misses results outside the period's new dates.
            Ranking.objects.filter(id=ranking.id).update(state="outgoing")
            changed = True
    return changed


def _shaped(board: BoardSpec, ranking: RankingSpec) -> bool:
    stream = ranking.stream
    return stream is not None and stream.shards == board.rules.shards and ranking.segments == board.rules.segments


def _alike(old: Selection, new: Selection, latest: datetime | None) -> bool:
    """Whether they differ only in times that no result has reached yet."""
    if latest is None:
        return True
    if (old.attempts, old.entrants_only) != (new.attempts, new.entrants_only):
        return False
    starts = old.starts_at == new.starts_at or all(time and time > latest for time in (old.starts_at, new.starts_at))
    ends = ((old.ends_at, new.ends_at), (old.cutoff, new.cutoff))
    return starts and all(a == b or all(time is None or time > latest for time in (a, b)) for a, b in ends)
