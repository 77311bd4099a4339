"""Read-only pictures of a game's settings, which each process keeps in memory."""

from dataclasses import dataclass, field
from datetime import date, datetime, timedelta
from functools import cached_property
from hashlib import sha256
from zoneinfo import ZoneInfo

import msgspec

from boards.rules import schedules
from boards.rules.board import Rules
from boards.rules.schedules import Schedule, Window
from boards.rules.selection import Selection

SCOPES = ("read", "submit", "admin")


def key_digest(key: str) -> str:
    """Keys are long and random, so a fast hash is enough."""
    return sha256(key.encode(errors="replace")).hexdigest()


class StreamSpec(msgspec.Struct, frozen=True, cache_hash=True):
    id: int
    token: str
    shards: int
    # The game whose players it lists, or else the ranking that it mirrors.
    game_id: int | None = None
    ranking_id: int | None = None


@dataclass(frozen=True, eq=False)
class RankingSpec:
    id: int
    state: str
    selection: Selection
    segments: tuple[str, ...]
    # None once archived.
    stream: StreamSpec | None


@dataclass(frozen=True, eq=False)
class PeriodSpec:
    """A period. One that has no row yet, because no result has landed in it, has the id 0."""

    key: str
    schedule: str
    starts_at: datetime | None
    ends_at: datetime | None
    id: int = 0
    title: str = ""
    freezes_at: datetime | None = None
    attempts: int | None = None
    entrants_only: bool = False
    max_entrants: int | None = None
    has_entrants: bool = False
    state: str = "open"
    opened_at: datetime | None = None
    backfilled: bool = False
    revision: int = 1
    announced: str = ""
    baseline: bytes | None = None
    baseline_day: date | None = None
    rankings: tuple[RankingSpec, ...] = ()

    @property
    def is_contest(self) -> bool:
        return not self.schedule

    @property
    def final(self) -> bool:
        return self.state != "open"

    @cached_property
    def baseline_ranks(self) -> dict[int, int]:
        return msgspec.msgpack.decode(self.baseline, type=dict[int, int]) if self.baseline else {}

    def holds(self, at: datetime) -> bool:
        return (self.starts_at is None or self.starts_at <= at) and (self.ends_at is None or at < self.ends_at)


@dataclass(frozen=True, eq=False)
class BoardSpec:
    id: int
    game_id: int
    slug: str
    revision: str
    rules: Rules
    unscheduled_until: datetime | None
    # Every period that is not yet archived, the latest archived ones, and the contest that started last.
    periods: dict[str, PeriodSpec]
    _windows: dict[str, tuple[datetime, datetime, Window]] = field(default_factory=dict)

    @cached_property
    def zone(self) -> ZoneInfo:
        return ZoneInfo(self.rules.timezone)

    @cached_property
    def schedules(self) -> dict[str, Schedule]:
        return {schedule.name: schedule for schedule in map(schedules.parse, self.rules.schedules)}

    @cached_property
    def open_periods(self) -> list[PeriodSpec]:
        return [period for period in self.periods.values() if not period.final]

    @cached_property
    def contests(self) -> list[PeriodSpec]:
        """Latest start first."""
        found = (period for period in self.periods.values() if period.is_contest)
        return sorted(found, key=lambda period: (period.starts_at, period.id), reverse=True)

    @cached_property
    def freezes_at(self) -> datetime | None:
        return min((period.freezes_at for period in self.open_periods if period.freezes_at), default=None)

    def frozen(self, now: datetime) -> bool:
        return self.freezes_at is not None and self.freezes_at <= now

    def final_at(self, period: PeriodSpec) -> datetime | None:
        """The earliest that the period can become final."""
        if period.ends_at is None or period.opened_at is None:
            return None
        return max(period.ends_at, period.opened_at) + timedelta(seconds=self.rules.grace_seconds)

    def window(self, schedule: Schedule, at: datetime) -> Window:
        """The schedule's window at a time. The last answer is kept, as nearly every call asks about now."""
        kept = self._windows.get(schedule.name)
        if kept and kept[0] <= at < kept[1]:
            return kept[2]
        window = schedule.window(at, self.zone)
        span = window if schedule.repeats else schedules.parse("daily").window(at, self.zone)
        if span.starts_at and span.ends_at:
            self._windows[schedule.name] = span.starts_at, span.ends_at, window
        return window

    def today(self, now: datetime) -> Window:
        return self.window(schedules.parse("daily"), now)

    def ranking(self, period: PeriodSpec, now: datetime, live: bool = False) -> RankingSpec | None:
        """The ranking to show for a period, or None while the only fit one is being built."""
        schedule = self.schedules.get(period.schedule)
        rolling_start = self.window(schedule, now).starts_at if schedule and schedule.kind == "rolling" else None
        cutoff = None if live else self.freezes_at
        chosen, best = None, (False, False, 0)
        for ranking in period.rankings:
            selection = ranking.selection
            if ranking.state == "building" or (rolling_start and selection.starts_at != rolling_start):
                continue
            leaks = cutoff is not None and (selection.cutoff is None or selection.cutoff > cutoff)
            if leaks and self.frozen(now) and not period.final and ranking.state != "archived":
                continue
            if (fit := (selection.cutoff == cutoff, selection.cutoff is None, ranking.id)) > best:
                chosen, best = ranking, fit
        return chosen


@dataclass(frozen=True)
class KeySpec:
    id: int
    game_id: int
    scope: str
    hint: str


@dataclass(frozen=True, eq=False)
class GameSpec:
    id: int
    slug: str
    title: str
    is_demo: bool
    revision: str
    directory: StreamSpec
    keys: dict[str, KeySpec]
    boards: dict[int, BoardSpec]

    @cached_property
    def boards_with_freeze(self) -> list[BoardSpec]:
        return [board for board in self.boards.values() if board.freezes_at]
