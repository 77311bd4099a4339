"""A report as lines for a terminal."""

from collections.abc import Iterator

from boards.files.report import Report, counted, listed


def report_lines(report: Report) -> Iterator[str]:
    if report.format:
        yield f"The file is {report.format}."
    if report.readings:
        rows = [
            [reading.role, reading.heading, "; ".join(f"{c} -> {v}" if c != v else c for c, v in reading.examples)]
            for reading in report.readings
        ]
        yield from _table([["Used as", "Column", "First values"], *rows])
        yield summary(report)
    if report.periods:
        yield f"Periods: {listed([f'{key} ({counted(rows, "row")})' for key, rows in report.periods.items()])}."
    yield from (f"Note: {notice}" for notice in report.notices)
    if changes := report.changes:
        yield (
            f"Against the earlier import: {changes.changed:,} changed, {changes.added:,} added, "
            f"{changes.removed:,} removed, {changes.unchanged:,} the same."
        )
        if changes.examples:
            rows = [[change.name, change.before or "-", change.after or "-"] for change in changes.examples]
            yield from _table([["Player", "Before", "After"], *rows])
    if report.top and report.rules:
        yield f"The top of {report.top_period} would be:"
        rows = [[str(leader.rank or "-"), leader.name, *leader.values] for leader in report.top]
        yield from _table([["Rank", "Player", *(column.name for column in report.rules.columns)], *rows])
    for problem in report.problems:
        yield f"Row {problem.row}{f', column {problem.column}' if problem.column else ''}: {problem.message}"
    if unlisted := report.bad_rows - len(report.problems):
        yield f"And {counted(unlisted, 'more bad row')}."


def summary(report: Report) -> str:
    told = f"{counted(report.rows, 'result')}."
    if report.left_out:
        told += f" Not ranked: {', '.join(f'{rows:,} {reason}' for reason, rows in report.left_out.items())}."
    return told + (f" {counted(report.bad_rows, 'bad row')}." if report.bad_rows else "")


def _table(rows: list[list[str]]) -> Iterator[str]:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    yield ""
    for row in rows:
        yield "  " + "  ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True)).rstrip()
    yield ""
