"""XLSX, read a row at a time."""

import warnings
from collections.abc import Collection, Iterator
from contextlib import ExitStack, contextmanager
from datetime import date, datetime, time, timedelta
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any
from zipfile import ZipFile

import openpyxl
from openpyxl.utils.escape import unescape

from boards.files import limits
from boards.files.reading.headings import find_header, key
from boards.files.reading.source import Exact, Row, Source, long_cell
from boards.files.report import FileProblem, listed, quoted
from boards.rules.columns import Column
from boards.rules.errors import Refusal

MICROSECONDS = Column(kind="duration", places=6)

# It warns of each feature that it would drop on saving, and nothing is saved.
warnings.filterwarnings("ignore", module="openpyxl")


def open_workbook(path: Path, chosen: str, expected: Collection[str], held: ExitStack) -> Source:
    with _damage():
        _check_size(path)
        file = held.enter_context(path.open("rb"))
        book = openpyxl.load_workbook(file, read_only=True, data_only=True, keep_links=False)
        sheets = {sheet.title: sheet for sheet in book.worksheets}
        sizes = {name: sheet.max_row or 0 for name, sheet in sheets.items()}
    if chosen:
        candidates = [name for name in sheets if name == chosen] or [n for n in sheets if key(n) == key(chosen)]
    else:
        candidates = [name for name, sheet in sheets.items() if sheet.sheet_state == "visible"]
    if not candidates:
        raise FileProblem(f"Set --sheet to one of the workbook's sheets: {listed([*map(quoted, sheets)])}.")

    def has_table(name: str) -> tuple[bool, bool]:
        first = list(islice(_rows(sheets[name]), limits.TITLE_ROWS))
        return find_header(first, expected)[0] >= 2, len(first) > 1

    name = max(candidates, key=has_table)
    source = Source(f"a workbook, sheet {quoted(name)}", partial(_rows, sheets[name]), sizes[name], sheets=[*sheets])
    if others := [quoted(other) for other in candidates if other != name and has_table(other)[1]]:
        source.notices.append(f"Only the sheet {quoted(name)} is read. To read {listed(others)}, set --sheet.")
    return source


@contextmanager
def _damage() -> Iterator[None]:
    """openpyxl has no error type of its own: a damaged file can raise nearly anything."""
    try:
        yield
    except Refusal:
        raise
    except Exception as error:
        raise FileProblem("The file is not an XLSX workbook, or is damaged. Save it again as XLSX or CSV.") from error


def _check_size(path: Path) -> None:
    """zipfile never unpacks more than the size that a part declares."""
    with ZipFile(path) as archive:
        parts = archive.infolist()
    in_memory = [part for part in parts if part.filename.endswith((".xml", ".rels")) and "sheets/" not in part.filename]
    for some, what, most in (
        (parts, "workbook", limits.UNPACKED_BYTES),
        (in_memory, "workbook's text", limits.WORKBOOK_MEMORY_BYTES),
    ):
        if sum(part.file_size for part in some) > most:
            raise FileProblem(
                f"The {what} unpacks to more than {most // 2**20:,} MiB, the most allowed. Save it as CSV."
            )


def _rows(sheet: Any) -> Iterator[Row]:
    with _damage():
        # Some programs write a wrong size, which would cut the sheet short.
        sheet.reset_dimensions()
        for number, values in enumerate(sheet.iter_rows(values_only=True), 1):
            if number > limits.SHEET_ROWS:
                raise FileProblem(f"The sheet has more than {limits.SHEET_ROWS:,} rows, the most allowed.")
            cells = [_cell(value) for value in values[: limits.COLUMNS + 1]]
            if any(cells):
                if max(map(len, cells)) > limits.CELL:
                    raise long_cell(number)
                yield number, cells


def _cell(value: object) -> str:
    match value:
        case None:
            return ""
        case str():
            return str(unescape(value)) if "_x" in value else value
        case bool():
            return str(value)
        case int():
            return Exact(value)
        case float():
            # A spreadsheet keeps 15 digits; the rest is the noise of binary fractions.
            return Exact(f"{value:.15G}")
        case datetime(year=1900, month=1):
            # A time of more than 24 hours, in a cell that is formatted as a time of day.
            return _cell(value - datetime.combine(date(1899, 12, 31), time()))
        case time():
            return _cell(datetime.combine(date.min, value) - datetime.combine(date.min, time()))
        case timedelta():
            return MICROSECONDS.display(value // timedelta(microseconds=1)).rstrip("0").rstrip(".")
    return str(value)
