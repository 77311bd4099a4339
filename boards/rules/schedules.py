"""Schedules: which window of time holds an instant, and what that window is called."""

import re
from contextlib import suppress
from datetime import UTC, date, datetime, time, timedelta
from functools import lru_cache
from typing import Literal
from zoneinfo import ZoneInfo

from cronsim import CronSimError
from msgspec import Struct

from boards.rules import limits, text
from boards.rules.cron import firings_around
from boards.rules.errors import Invalid

type Kind = Literal["all-time", "daily", "weekly", "monthly", "rolling", "cron"]

FIXED: dict[str, Kind] = {"all-time": "all-time", "daily": "daily", "weekly": "weekly", "monthly": "monthly"}
ROLLING = re.compile(r"last-([1-9]\d{0,2})-days", re.ASCII)
CRON = re.compile(r"([a-z][a-z0-9_-]{0,31}): *((?:[!-~]{1,80} +){4}[!-~]{1,80})")
KEY_FORMATS = {"daily": "%Y-%m-%d", "weekly": "%G-W%V", "monthly": "%Y-%m"}
DATE_KEY = re.compile(r"\d{4}-\d\d(-\d\d)?", re.ASCII)
DAY = timedelta(days=1)


class Window(Struct, frozen=True):
    key: str
    starts_at: datetime | None = None
    ends_at: datetime | None = None


class Schedule(Struct, frozen=True):
    name: str
    kind: Kind
    days: int = 0
    cron: str = ""

    @property
    def repeats(self) -> bool:
        """Whether it makes one period after another, rather than a single one that never ends."""
        return self.kind not in ("all-time", "rolling")

    def window(self, at: datetime, zone: ZoneInfo) -> Window:
        if self.kind == "all-time":
            return Window(self.name)
        if self.kind == "cron":
            return self._cron_window(at, zone)
        day = local_day(at, zone)
        if self.kind == "rolling":
            return Window(self.name, midnight(day - (self.days - 1) * DAY, zone))
        if self.kind == "daily":
            first, following = day, day + DAY
        elif self.kind == "weekly":
            first = day - day.weekday() * DAY
            following = first + 7 * DAY
        else:
            first = day.replace(day=1)
            following = (first + 31 * DAY).replace(day=1)
        return Window(first.strftime(KEY_FORMATS[self.kind]), midnight(first, zone), midnight(following, zone))

    def window_named(self, key: str, zone: ZoneInfo) -> Window | None:
        """The window that has this key, if this schedule makes one."""
        with suppress(ValueError, OverflowError, Invalid):
            if self.kind == "cron":
                # The key's last second, because old time zones were not whole minutes from UTC.
                inside = datetime.strptime(key.removeprefix(f"{self.name}-"), "%Y%m%dT%H%M%z").replace(second=59)
            elif self.repeats:
                inside = midnight(date.fromisoformat(f"{key}-01" if self.kind == "monthly" else key), zone)
            else:
                return None
            if limits.EARLIEST <= inside < limits.LATEST and (window := self.window(inside, zone)).key == key:
                return window
        return None

    def _cron_window(self, at: datetime, zone: ZoneInfo) -> Window:
        if (firings := firings_around(self.cron, at, zone)) is None:
            raise Invalid(f"schedules: the cron rule of '{self.name}' never fires")
        return Window(f"{self.name}-{firings[0]:%Y%m%dT%H%M}Z", *firings)


def midnight(day: date, zone: ZoneInfo) -> datetime:
    return datetime.combine(day, time(), zone).astimezone(UTC)


def local_day(at: datetime, zone: ZoneInfo) -> date:
    day = at.astimezone(zone).date()
    # Where clocks go back across midnight, the new day has begun although the wall clock shows the old one.
    return day + DAY if at >= midnight(day + DAY, zone) else day


@lru_cache(maxsize=1024)
def parse(spelling: str) -> Schedule:
    if spelling in FIXED:
        return Schedule(spelling, FIXED[spelling])
    if (rolling := ROLLING.fullmatch(spelling)) and int(rolling[1]) <= limits.ROLLING_DAYS:
        return Schedule(spelling, "rolling", days=int(rolling[1]))
    if (cron := CRON.fullmatch(spelling)) and not _is_reserved(cron[1]):
        schedule = Schedule(cron[1], "cron", cron=cron[2])
        try:
            schedule.window(datetime(2030, 1, 1, tzinfo=UTC), ZoneInfo("UTC"))
        except (CronSimError, ValueError) as error:
            raise Invalid(f"schedules: the cron rule of '{schedule.name}' is not valid: {error}") from None
        return schedule
    raise Invalid(
        f"schedules: each is all-time, daily, weekly, monthly, last-N-days (N up to {limits.ROLLING_DAYS}), "
        "or a name and a five-field cron rule such as 'league: 30 20 * * 3'"
    )


def contest_slug(value: str) -> str:
    if _is_reserved(text.slug("period", value)):
        raise Invalid(f"period: '{value}' is how a scheduled period is named; give the contest another slug")
    return value


def _is_reserved(name: str) -> bool:
    return name in FIXED or bool(ROLLING.fullmatch(name) or DATE_KEY.fullmatch(name))
