"""Small files to read, and reading one without a database."""

from io import BytesIO
from pathlib import Path
from tempfile import NamedTemporaryFile

import openpyxl

from boards.files.choices import Choices
from boards.files.lines import LineReader
from boards.files.mapping import map_columns
from boards.files.reading.table import open_table
from boards.files.report import Report
from boards.models.specs import BoardSpec
from boards.rules.board import Rules
from boards.rules.columns import Column

POINTS = Column("Points", "desc", "decimal", 2)
TIME = Column("Time", "asc", "duration", 3)


def workbook(*sheets, **named):
    book, out = openpyxl.Workbook(), BytesIO()
    book.remove(book.active)
    for title, rows in [*((None, rows) for rows in sheets), *named.items()]:
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(out)
    return out.getvalue()


def read(content, *columns, zone="UTC", **chosen):
    """The good lines, and the report."""
    rules, choices, report = Rules("test", columns or (POINTS,), timezone=zone), Choices(**chosen), Report()
    with NamedTemporaryFile() as file:
        file.write(content if isinstance(content, bytes) else content.encode())
        file.flush()
        with open_table(Path(file.name), choices, [column.name for column in rules.columns]) as table:
            mapping = map_columns(table, choices, rules, new_board=False)
            mapping.check(table, rules, new_board=False)
            reader = LineReader(table, mapping, choices, BoardSpec(0, 0, "", "", rules, None, {}), lambda _: "opaque")
            lines = list(reader.lines(report, lambda line: None))
            report.notices = table.source.notices + [told for numbers in reader.numbers for told in numbers.notices]
            return lines, report


def results(content, *columns, **chosen):
    lines, report = read(content, *columns, **chosen)
    assert not report.problems
    return [(line.player, line.name, *line.values) for line in lines]
