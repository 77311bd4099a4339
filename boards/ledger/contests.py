"""Contests: their dates, freeze and entrants. And reopening any final period."""

from collections.abc import Mapping
from datetime import datetime
from typing import Annotated, Any

from django.db.models import F
from msgspec import UNSET, Meta, Struct, UnsetType, structs

from boards.ledger import jobs, rankings
from boards.ledger.entries import targets
from boards.ledger.scheduling import stored_period
from boards.ledger.write import Actor, Write, writing
from boards.models import Entrant, Period
from boards.models.loading import find_period
from boards.models.specs import BoardSpec, PeriodSpec
from boards.rules import limits, schedules, text
from boards.rules.errors import Conflict, Invalid

Instant = Annotated[datetime, Meta(tz=True)]


class ContestFields(Struct, forbid_unknown_fields=True):
    """Absent fields stay as they are. A null `freezes_at` lifts the freeze."""

    title: str | UnsetType = UNSET
    starts_at: Instant | UnsetType = UNSET
    ends_at: Instant | UnsetType = UNSET
    freezes_at: Instant | UnsetType | None = UNSET
    attempts: Annotated[int, Meta(ge=1, le=1_000_000)] | UnsetType | None = UNSET
    entrants_only: bool | UnsetType = UNSET
    max_entrants: Annotated[int, Meta(ge=1, le=limits.ENTRANTS)] | UnsetType | None = UNSET


def put_contest(
    game_id: int, board_id: int, key: str, fields: ContestFields, actor: Actor
) -> tuple[BoardSpec, PeriodSpec, bool]:
    """The board as it now is, the contest, and whether that is new."""
    given = {name: value for name, value in structs.asdict(fields).items() if value is not UNSET}
    with writing(game_id) as write:
        board = write.board(board_id)
        old = find_period(board, schedules.contest_slug(key))
        changes = {name: value for name, value in given.items() if not old or getattr(old, name) != value}
        if old and not changes:
            return board, old, False
        if old and old.final and changes.keys() != {"title"}:
            raise Conflict(f"period: '{key}' is final; reopen it first")
        row = Period.objects.get(id=old.id) if old else _new_contest(write, board, key)
        for name, value in changes.items():
            setattr(row, name, value)
        _check(row)
        if not old:
            row.backfilled = row.ends_at is not None and row.ends_at <= write.now
        elif row.ends_at and row.ends_at > write.now:
            row.backfilled, row.announced = False, row.announced and "period.started"
        row.save()
        write.audit(actor, _action(old, changes), board, detail=_detail(key, changes))
        board = _settle(write, board)
        period = stored_period(board, key)
    jobs.hurry(board_id)
    return board, period, old is None


def delete_contest(game_id: int, board_id: int, key: str, actor: Actor) -> None:
    """Its results stay in the history."""
    with writing(game_id) as write:
        board = write.board(board_id)
        rankings.drop_periods(game_id, Period.objects.filter(id=_contest(board, key).id))
        write.audit(actor, "contest.deleted", board, detail=key)
        _settle(write, board)
    jobs.hurry(board_id)


def reopen(game_id: int, board_id: int, key: str, actor: Actor) -> None:
    """Fold a final period again from the history. It takes results for the grace time, or until a new end."""
    with writing(game_id) as write:
        board = write.board(board_id)
        period = stored_period(board, key)
        if period.state != "final":
            raise Conflict(f"period: '{key}' is {'being archived' if period.final else 'not final'}")
        if period.schedule and period.schedule not in board.schedules:
            raise Conflict(f"period: the board no longer has the schedule '{period.schedule}'")
        Period.objects.filter(id=period.id).update(state="open", opened_at=write.now, revision=F("revision") + 1)
        write.audit(actor, "period.reopened", board, detail=key)
        _settle(write, board)
    jobs.hurry(board_id)


def set_entrants(game_id: int, board_id: int, key: str, entrants: Mapping[str, bool | None], actor: Actor) -> int:
    """Add players as official (True) or unofficial (False), or remove them (None). Returns the list's new length."""
    if len(entrants) > limits.BATCH:
        raise Invalid(f"entrants: send at most {limits.BATCH:,} at a time")
    with writing(game_id) as write:
        period = _contest(write.board(board_id), key)
        if period.final:
            raise Conflict(f"period: '{key}' is final; reopen it first")
        roster, listed = write.players, Entrant.objects.filter(period_id=period.id)
        roster.load([text.player_id(id) for id in entrants])
        chosen = {
            roster.known.get(id) or roster.create(id): official
            for id, official in entrants.items()
            if official is not None or id in roster.known
        }
        listed.filter(player_id__in=[person.id for person in chosen]).delete()
        Entrant.objects.bulk_create(
            Entrant(period_id=period.id, player_id=person.id, official=official)
            for person, official in chosen.items()
            if official is not None
        )
        count, most = listed.count(), period.max_entrants or limits.ENTRANTS
        if count > most:
            raise Conflict(f"entrants: '{key}' has room for {most:,}, and this would make {count:,}")
        Period.objects.filter(id=period.id).update(has_entrants=True)
        board = write.reload(board_id)
        write.entries.refold(board, list(chosen), targets(board, [board.periods[key]]))
        write.audit(actor, "contest.entrants", board, detail=f"{key}: {len(chosen)} changed, {count} listed")
    return count


def _new_contest(write: Write, board: BoardSpec, key: str) -> Period:
    if key in board.schedules:
        raise Conflict(f"period: '{key}' is the name of one of the board's schedules")
    if sum(period.is_contest for period in board.open_periods) >= limits.OPEN_CONTESTS:
        raise Conflict(f"period: a board has at most {limits.OPEN_CONTESTS} contests that are not final")
    return Period(board_id=board.id, key=key, opened_at=write.now)


def _contest(board: BoardSpec, key: str) -> PeriodSpec:
    period = stored_period(board, key)
    if not period.is_contest:
        raise Invalid(f"period: '{key}' is made by a schedule, and is not a contest")
    return period


def _check(contest: Period) -> None:
    text.line("title", contest.title, limits.TITLE)
    start, end = contest.starts_at, contest.ends_at
    if start is None or end is None:
        raise Invalid("starts_at and ends_at are required for a new contest")
    if not limits.EARLIEST <= start < end <= limits.LATEST:
        raise Invalid(
            f"ends_at must be after starts_at, both in the years {limits.EARLIEST.year} to {limits.LATEST.year}"
        )
    if contest.freezes_at and not start <= contest.freezes_at <= end:
        raise Invalid("freezes_at must be between starts_at and ends_at")
    if contest.id and contest.max_entrants and contest.entrants.count() > contest.max_entrants:
        raise Conflict("max_entrants is below the number of entrants already listed")


def _settle(write: Write, before: BoardSpec) -> BoardSpec:
    board = rankings.reconcile(write, write.reload(before.id).id)
    if before.freezes_at and board.freezes_at != before.freezes_at:
        jobs.enqueue(board.game_id, "thaw", "Lifting the freeze", board.id, {})
    return board


def _action(old: PeriodSpec | None, changes: dict[str, Any]) -> str:
    if old is None:
        return "contest.created"
    return "contest.freeze_lifted" if old.freezes_at and changes.get("freezes_at", True) is None else "contest.changed"


def _detail(key: str, changes: dict[str, Any]) -> str:
    spelled = (f"{value:%Y-%m-%d %H:%M %Z}" if isinstance(value, datetime) else value for value in changes.values())
    return f"{key}: " + ", ".join(f"{name} {value}" for name, value in zip(changes, spelled, strict=True))
