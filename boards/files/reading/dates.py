"""Dates as people write them. A column has one order of day and month, which its own values settle where they can."""

import re
from collections import Counter
from collections.abc import Callable, Iterable
from contextlib import suppress
from datetime import UTC, datetime, timedelta, tzinfo
from decimal import Decimal
from functools import cached_property

from dateutil import parser

from boards.files.choices import DateOrder
from boards.files.reading.numbers import VOTES
from boards.files.report import FileProblem, quoted
from boards.rules.errors import Invalid

ISO = re.compile(r"\d{4}-\d\d-\d\d|(19|20)\d{6}(T|$)", re.ASCII)
YEAR_FIRST = re.compile(r"(\d{4})[-/.](\d\d?)[-/.](\d\d?)\.?(?:[ ,T]+(.+))?", re.ASCII)
YEAR_LAST = re.compile(r"(\d\d?)([-/.]) ?(\d\d?)\2 ?(\d{4}|\d\d)(?:[ ,T]+(.+))?", re.ASCII)
CLOCK = re.compile(r"\d\d:\d\d(:\d\d)?", re.ASCII)
NUMBER = re.compile(r"(\d{5}|\d{9,10}|\d{12,13})([.,]\d{1,20})?", re.ASCII)
MONTH = re.compile(r"jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec", re.IGNORECASE)
UNIX_ZERO = datetime(1970, 1, 1, tzinfo=UTC)


class Dates:
    """Reads one column. A date without an offset is in `zone`."""

    def __init__(
        self, zone: tzinfo, heading: str, cells: Callable[[], Iterable[str]], chosen: DateOrder | None
    ) -> None:
        self.zone, self.heading, self._cells, self._chosen = zone, heading, cells, chosen

    def read(self, cell: str) -> datetime:
        try:
            when = self._parse(" ".join(cell[:100].split()))
            return (when if when.tzinfo else when.replace(tzinfo=self.zone)).astimezone(UTC)
        except ValueError, ArithmeticError:
            raise Invalid(
                "the date must be a real day with its year, such as 2026-03-14 or 14 Mar 2026 10:15"
            ) from None

    def _parse(self, cell: str) -> datetime:
        if ISO.match(cell):
            with suppress(ValueError):
                return datetime.fromisoformat(cell)
        if parts := YEAR_FIRST.fullmatch(cell):
            return self._on_day(int(parts[1]), int(parts[2]), int(parts[3]), parts[4])
        if parts := YEAR_LAST.fullmatch(cell):
            day, month, year = int(parts[1]), int(parts[3]), int(parts[4])
            if day != month and self.order == "mdy":
                day, month = month, day
            if month > 12 >= day:
                first = "day" if self.order == "dmy" else "month"
                raise Invalid(f"this column is read with the {first} first; correct the cell, or set --date-order")
            return self._on_day(parser.parserinfo().convertyear(year) if year < 100 else year, month, day, parts[5])
        if parts := NUMBER.fullmatch(cell):
            number = Decimal(cell.replace(",", "."))
            if len(parts[1]) == 5:
                # A spreadsheet's count of days.
                return datetime(1899, 12, 30, tzinfo=self.zone) + timedelta(seconds=round(number * 86_400))
            return UNIX_ZERO + timedelta(microseconds=int(number * (10**6 if len(parts[1]) <= 10 else 10**3)))
        if not MONTH.search(cell):
            raise ValueError
        # dateutil fills what is missing from a default, so two defaults show whether anything was.
        first_try, second_try = (_spelled(cell, datetime(2000 + 4 * n, n, n, tzinfo=self.zone)) for n in (1, 3))
        if first_try != second_try:
            raise ValueError
        return first_try

    def _on_day(self, year: int, month: int, day: int, clock: str | None) -> datetime:
        midnight = datetime(year, month, day, tzinfo=self.zone)
        if clock is None:
            return midnight
        if CLOCK.fullmatch(clock):
            return datetime.fromisoformat(f"{midnight.date()}T{clock}")
        when = _spelled(clock, midnight)
        if when.date() != midnight.date():
            raise ValueError
        return when

    @cached_property
    def order(self) -> DateOrder:
        if self._chosen:
            return self._chosen
        votes: Counter[DateOrder] = Counter()
        example = ""
        for cell in self._cells():
            if parts := YEAR_LAST.fullmatch(" ".join(cell[:100].split())):
                first, second = int(parts[1]), int(parts[3])
                # Only countries that put the day first write dates with points.
                if (first > 12 or parts[2] == ".") != (second > 12):
                    votes["mdy" if second > 12 else "dmy"] += 1
                elif first != second:
                    example = example or cell
                if votes.total() == VOTES:
                    break
        if votes or not example:
            return votes.most_common(1)[0][0] if votes else "dmy"
        raise FileProblem(
            f"{quoted(example)} in {self.heading} could have the day or the month first. "
            "Set --date-order to dmy or mdy."
        )


def _spelled(text: str, default: datetime) -> datetime:
    def zone(name: str | None, offset: int | None) -> tzinfo | int | None:
        if name and offset is None:
            raise Invalid(f"the time zone {quoted(name)} has several meanings; use an offset such as +01:00")
        return default.tzinfo if offset is None else offset

    # dateutil reads GMT+1 as POSIX does, an hour west; people and JavaScript mean an hour east.
    return parser.parse(re.sub(r"(GMT|UTC)(?=[+-])| \(.*\)$", "", text), default=default, tzinfos=zone)
