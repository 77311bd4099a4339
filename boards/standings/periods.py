"""A board's periods, as callers see them."""

from datetime import datetime
from typing import Literal

from django.db.models import F
from django.utils import timezone
from msgspec import Struct

from boards.models import Period
from boards.models.loading import load_periods
from boards.models.specs import BoardSpec, PeriodSpec

type Phase = Literal["scheduled", "running", "ended", "final"]


class PeriodInfo(Struct):
    """`schedule` is null for a contest. An ended period still takes results until `final_at`, at the earliest."""

    period: str
    title: str
    schedule: str | None
    phase: Phase
    starts_at: datetime | None
    ends_at: datetime | None
    freezes_at: datetime | None
    final_at: datetime | None
    final: bool
    frozen: bool
    revision: int
    attempts: int | None
    entrants_only: bool
    max_entrants: int | None


def phase(period: PeriodSpec, now: datetime) -> Phase:
    if period.final:
        return "final"
    if period.holds(now):
        return "running"
    return "scheduled" if period.starts_at and now < period.starts_at else "ended"


def info(board: BoardSpec, period: PeriodSpec) -> PeriodInfo:
    now = timezone.now()
    return PeriodInfo(
        period.key,
        period.title or period.key,
        period.schedule or None,
        phase(period, now),
        period.starts_at,
        period.ends_at,
        period.freezes_at,
        board.final_at(period),
        period.final,
        board.frozen(now) and not period.final,
        period.revision,
        period.attempts,
        period.entrants_only,
        period.max_entrants,
    )


def listed(board: BoardSpec, limit: int, offset: int = 0) -> list[PeriodSpec]:
    """Endless periods, then the latest end first. Synchronous."""
    stored = Period.objects.filter(board_id=board.id).order_by(F("ends_at").desc(nulls_first=True), "id")
    # A result dated a little ahead opens the next period early, which would betray it during a freeze.
    shown = stored.filter(schedule="") | stored.exclude(starts_at__gt=timezone.now())
    return [period for _, period in load_periods(shown[offset : offset + limit])]
