"""XLSX, built on disk a row at a time."""

from collections.abc import Iterator
from datetime import datetime
from functools import cache, partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import xlsxwriter

from boards.files import limits
from boards.files.writing.sheet import Cell, Sheet, Value
from boards.files.writing.text import spelled
from boards.rules.errors import Invalid

# A spreadsheet's numbers keep 15 digits, and its times milliseconds. Anything finer is written as text.
EXACT_NUMBERS = 10**15
EXACT_SECONDS = 10_000 * 3600


def write_xlsx[T](sheet: Sheet[T]) -> Iterator[bytes]:
    if sheet.count() >= limits.SHEET_ROWS:
        raise Invalid(f"format: a workbook holds at most {limits.SHEET_ROWS - 1:,} rows; use csv or json")
    with TemporaryDirectory() as folder:
        path = Path(folder) / "export.xlsx"
        book = xlsxwriter.Workbook(path, {"constant_memory": True, "tmpdir": folder, "use_zip64": True})
        page = _Page(book, sheet.headings)
        try:
            for batch in sheet.batches:
                # Nothing to send yet, but a download that nobody waits for any more stops here.
                yield b""
                for record in batch:
                    page.add(sheet.cells(record))
            page.sheet.autofilter(0, 0, page.row, len(sheet.headings) - 1)
            book.close()
        finally:
            page.sheet.row_data_fh.close()
        with path.open("rb") as file:
            yield from iter(partial(file.read, 2**17), b"")


class _Page:
    def __init__(self, book: Any, headings: list[str]) -> None:
        self.sheet, self.row = book.add_worksheet("Results"), 0
        self.style = cache(lambda code: book.add_format({"num_format": code}))
        self.sheet.freeze_panes(1, 0)
        self.sheet.set_row(0, None, book.add_format({"bold": True}))
        for index, heading in enumerate(headings):
            self.sheet.set_column(index, index, 28 if heading == "Name" else max(14, len(heading) + 6))
            self._text(index, heading)

    def add(self, cells: list[Cell]) -> None:
        self.row += 1
        for index, cell in enumerate(cells):
            if isinstance(cell, str):
                self._text(index, cell)
            elif isinstance(cell, Value):
                self._value(index, cell)
            elif isinstance(cell, datetime):
                self._time(index, cell.replace(microsecond=0, tzinfo=None))
            elif cell is not None:
                self.sheet.write_number(self.row, index, cell)

    def _text(self, index: int, text: str) -> None:
        if text.startswith("<r>") and text.endswith("</r>"):
            # XlsxWriter takes such a string for its own markup, and would not escape it.
            self.sheet.write_rich_string(self.row, index, text[0], self.style("@"), text[1:])
        elif text:
            self.sheet.write_string(self.row, index, text)

    def _value(self, index: int, value: Value) -> None:
        column, units = value
        number, decimals = units / 10**column.places, f".{'0' * column.places}" if column.places else ""
        if column.kind != "duration" and abs(units) < EXACT_NUMBERS:
            self.sheet.write_number(self.row, index, number, self.style(f"#,##0{decimals}"))
        elif column.kind == "duration" and column.places <= 3 and 0 <= number < EXACT_SECONDS:
            self.sheet.write_number(self.row, index, number / 86_400, self.style(f"[h]:mm:ss{decimals}"))
        else:
            self._text(index, spelled(value))

    def _time(self, index: int, time: datetime) -> None:
        if time.year > 1900:
            self.sheet.write_datetime(self.row, index, time, self.style("yyyy-mm-dd hh:mm:ss"))
        else:
            self._text(index, str(time))
