"""Which periods a file's rows will count in, worked out before any of them is written."""

from bisect import bisect_right
from collections import Counter
from dataclasses import dataclass
from datetime import datetime, timedelta

from boards import background
from boards.files import limits
from boards.files.lines import Line
from boards.files.report import FileProblem, listed, quoted
from boards.models import Entrant, Period
from boards.models.imports import Import
from boards.models.specs import BoardSpec, PeriodSpec
from boards.rules.errors import Invalid
from boards.rules.limits import CLOCK_SKEW, EARLIEST, LATEST
from boards.standings import views


@dataclass
class _Span:
    """A stretch of time that the same periods hold."""

    start: datetime
    end: datetime
    open: list[PeriodSpec]
    final: list[str]
    # The only players whom any of them takes.
    entrants: set[str] | None
    rows: int = 0


def find_period(board: BoardSpec, name: str) -> PeriodSpec | None:
    return background.wait(views.find_period(board, name)) if name else None


def undated_time(period: PeriodSpec | None, earlier: Import | None, now: datetime) -> datetime:
    """When rows without a date happened: with those they correct, or now, or as the period ended."""
    if earlier and earlier.at and (period is None or period.holds(earlier.at)):
        return earlier.at
    if period is None or period.holds(now):
        return now
    if period.ends_at is None or period.ends_at > now:
        raise Invalid(f"The period {quoted(period.key)} has not started. Set --period to another.")
    # At its end and not its start, so that a freeze hides them.
    return max(period.ends_at - timedelta(seconds=1), period.starts_at or EARLIEST)


class Landing:
    def __init__(
        self, board: BoardSpec, only: PeriodSpec | None, undated: datetime, now: datetime, reopen: bool
    ) -> None:
        self.board, self.only, self.undated, self.now, self.reopen = board, only, undated, now, reopen
        stored = Period.objects.filter(board_id=board.id).exclude(state="open")
        self._final = set(stored.values_list("key", flat=True))
        self._contests = [contest for contest in board.contests if not contest.final]
        for key, start, end in stored.filter(schedule="").values_list("key", "starts_at", "ends_at"):
            self._contests.append(PeriodSpec(key, "", start, end))
        self._starts: list[datetime] = []
        self._spans: list[_Span] = []
        self.periods: dict[str, PeriodSpec] = {}

    def admit(self, line: Line) -> None:
        at = line.at or self.undated
        index = bisect_right(self._starts, at)
        span = self._spans[index - 1] if index else None
        if span is None or at >= span.end:
            span = self._span_at(at)
            self._starts.insert(index, span.start)
            self._spans.insert(index, span)
        if not span.open:
            if span.final:
                reason = f"{listed([*map(quoted, span.final)])} is final; use --reopen to change its standings"
            elif self.only:
                reason = f"the date is outside the period {quoted(self.only.key)}"
            else:
                reason = "no period of the board holds this date; set --period"
            if line.at is None:
                raise FileProblem(f"The rows have nowhere to count: {reason}.")
            raise Invalid(reason)
        if span.entrants is not None and line.player not in span.entrants:
            raise Invalid(f"the player is not on the entrant list of {quoted(span.open[0].key)}")
        span.rows += 1

    def rows_by_period(self) -> dict[str, int]:
        rows: Counter[str] = Counter()
        for span in self._spans:
            rows.update({period.key: span.rows for period in span.open})
        return dict(+rows)

    def missed(self) -> list[str]:
        """The final periods that hold some of the rows, and will not count them."""
        return list(dict.fromkeys(key for span in self._spans if span.rows for key in span.final))

    def _span_at(self, at: datetime) -> _Span:
        board, horizon = self.board, self.now + CLOCK_SKEW
        if not EARLIEST <= at < horizon:
            raise Invalid("the date is in the future" if at > self.now else f"the date is before {EARLIEST.year}")
        near = [self.only] if self.only else [*self._contests]
        for schedule in () if self.only else board.schedules.values():
            window = board.window(schedule, at if schedule.repeats else self.now)
            near.append(PeriodSpec(window.key, schedule.name, window.starts_at, window.ends_at))
        edges = [EARLIEST, horizon, *(edge or LATEST for period in near for edge in (period.starts_at, period.ends_at))]
        holding = [period for period in near if period.holds(at)]
        final = [period.key for period in holding if period.key in self._final and not self.reopen]
        counting = [period for period in holding if period.key not in final]
        self.periods |= {period.key: period for period in counting}
        if len(self.periods) > limits.PERIODS:
            raise FileProblem(
                f"The dates fall in more than {limits.PERIODS} periods, the most for one import. "
                "Set --period to all-time, or split the file."
            )
        entrants = None
        if counting and all(period.entrants_only for period in counting):
            rows = Entrant.objects.filter(period_id__in=[period.id for period in counting])
            entrants = set(rows.values_list("player__external_id", flat=True))
        return _Span(max(e for e in edges if e <= at), min(e for e in edges if e > at), counting, final, entrants)
