"""CSV and JSON."""

import csv
import re
from collections.abc import Iterable, Iterator
from datetime import datetime
from io import StringIO

import msgspec

from boards.files.writing.sheet import Cell, Sheet, Value

# A spreadsheet would run these as formulas. Text that already has the apostrophe gets another, so none is lost.
FORMULA = re.compile(r"'*\s*[=+\-@＝＋－＠]")


def guarded(text: str) -> str:
    return f"'{text}" if FORMULA.match(text) else text


def unguarded(text: str) -> str:
    return text.removeprefix("'") if FORMULA.match(text) else text


def spelled(value: Value) -> str:
    """A duration always has its hours, because a spreadsheet takes 25:30 for 25 hours."""
    column, units = value
    if column.kind != "duration" or units < 0:
        return column.text(units)
    clock = column.display(units)
    return clock if clock.count(":") == 2 else f"0:{'0' if clock[1] == ':' else ''}{clock}"


def write_csv[T](sheet: Sheet[T]) -> Iterator[bytes]:
    # Excel reads UTF-8 only after a byte order mark.
    yield _lines([sheet.headings]).encode("utf-8-sig")
    for batch in sheet.batches:
        yield _lines(map(sheet.cells, batch)).encode()


def write_json[T](sheet: Sheet[T]) -> Iterator[bytes]:
    yield msgspec.json.encode(sheet.about)[:-1] + b',"rows":['
    for number, batch in enumerate(filter(None, sheet.batches)):
        yield (b",\n" if number else b"\n") + b",\n".join(map(msgspec.json.encode, batch))
    yield b"\n]}\n"


def _lines(rows: Iterable[Iterable[Cell]]) -> str:
    """Text is always quoted, so that a spreadsheet which splits at semicolons finds no formula inside a name."""
    out = StringIO()
    csv.writer(out, quoting=csv.QUOTE_STRINGS).writerows([_cell(cell) for cell in row] for row in rows)
    return out.getvalue()


class _Bare:
    """Not a str, so that the writer leaves it unquoted."""

    def __init__(self, text: str) -> None:
        self.text = text

    def __str__(self) -> str:
        return self.text


def _cell(cell: Cell) -> object:
    if isinstance(cell, str):
        return guarded(cell)
    if isinstance(cell, Value):
        return _Bare(spelled(cell))
    return cell.replace(microsecond=0, tzinfo=None) if isinstance(cell, datetime) else cell
