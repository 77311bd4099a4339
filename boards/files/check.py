"""Reads a whole file and reports on it, changing nothing. The command and the console both start here."""

from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from dataclasses import replace
from itertools import batched
from pathlib import Path

from django.utils import timezone

from boards.files import landing, limits, notices, people
from boards.files.choices import Choices
from boards.files.forecast import Forecast
from boards.files.lines import Line, LineReader
from boards.files.mapping import map_columns
from boards.files.reading.table import Table, open_table
from boards.files.report import Report, counted, listed, quoted
from boards.files.spool import Spool
from boards.files.target import Target, already_imported, check_replaceable, replaced_import, with_segments
from boards.models import AttributeValue
from boards.rules.errors import Invalid, Refusal, Unavailable
from boards.rules.limits import SEGMENT_VALUES

# Called with the rows read so far, and about how many there are.
type Progress = Callable[[int, int], object]


@contextmanager
def checked(
    path: Path, target: Target, choices: Choices, preview: bool, progress: Progress = lambda done, total: None
) -> Iterator[tuple[Report, Spool]]:
    """The report, and the good rows. Only a `preview` works out the top ten, which takes another pass."""
    report = Report()
    with closing(Spool()) as spool:
        try:
            rules = target.board.rules
            with open_table(path, choices, [column.name for column in rules.columns]) as table:
                source = table.source
                report.format, report.sheets, report.headings = source.format, source.sheets, table.headings
                report.notices += source.notices
                _check(table, target, choices, preview, progress, report, spool)
        except Unavailable:
            raise
        except Refusal as refusal:
            report.stops.append(notices.sentence(str(refusal)))
        yield report, spool


def _check(
    table: Table, target: Target, choices: Choices, preview: bool, progress: Progress, report: Report, spool: Spool
) -> None:
    board, now = target.board, timezone.now()
    mapping = map_columns(table, choices, board.rules, target.is_new)
    report.choices = mapping.spelled(choices)
    mapping.check(table, board.rules, target.is_new)
    reader = LineReader(table, mapping, choices, board, people.disguiser(target.game_slug))
    report.rules = with_segments(board.rules, [*mapping.attributes], reader.widen() if target.is_new else None)
    board = replace(board, rules=report.rules)

    earlier = replaced_import(board, choices.replace)
    only = landing.find_period(board, choices.period or (earlier.only_period if earlier else ""))
    report.period = only.key if only else ""
    lands = landing.Landing(board, only, landing.undated_time(only, earlier, now), now, choices.reopen)
    clashes = people.Clashes(board.game_id, choices.replace or 0)
    values = _attribute_values(board.game_id, [*mapping.attributes])
    first: list[Line] = []
    for chunk in batched(reader.lines(report, lands.admit), limits.CHUNK, strict=False):
        lines = list(chunk)
        first = first or lines[: notices.EXAMPLES]
        clashes.look_up(lines)
        spool.add(lines)
        _count_values(values, lines)
        progress(lines[-1].row, table.source.size)
    report.rows, report.fingerprint, report.periods = spool.rows, spool.fingerprint, lands.rows_by_period()

    notices.tell_readings(report, reader, first, board)
    notices.tell_cells(report, reader)
    notices.tell_board(report, target, lands, earlier)
    if report.bad_rows and not choices.skip_bad_rows:
        report.stops.append(
            f"{counted(report.bad_rows, 'row')} cannot be read. "
            "Correct the file, or use --skip-bad-rows to import the others."
        )
    elif not report.rows:
        where = listed([f"{quoted(value)} in {quoted(column)}" for column, value in choices.where.items()])
        report.stops.append(f"The file has no results{f' with {where}' if where else ''}.")
    if twin := already_imported(board, report, choices.replace):
        report.repeats = twin.id
        return
    check_replaceable(earlier)
    if not choices.same_people:
        clashes.tell(report)
    people.tell_repeats(report, spool, board.rules.keep, mapping.player == mapping.names, choices.same_people)
    if report.rows and (preview or earlier):
        forecast = Forecast(spool, board, earlier, lands.undated)
        report.changes = forecast.changes() if earlier else None
        if preview:
            report.top_period = max(report.periods, key=report.periods.__getitem__)
            report.top = forecast.top(lands.periods[report.top_period], report.period or None, now)


def _attribute_values(game_id: int, names: list[str]) -> dict[str, set[str | None]]:
    known = AttributeValue.objects.filter(game_id=game_id)
    return {name: {None, *known.filter(name=name).values_list("value", flat=True)} for name in names}


def _count_values(values: dict[str, set[str | None]], lines: list[Line]) -> None:
    for name, seen in values.items():
        seen.update([line.attributes.get(name) for line in lines if line.attributes])
        if len(seen) - 1 > SEGMENT_VALUES:
            raise Invalid(
                f"{quoted(name)} would have more than {SEGMENT_VALUES:,} different values, the most for a segment."
            )
