"""Any supported file as one table. The content says what the format is, whatever the file's name."""

import re
from collections.abc import Collection, Iterator
from contextlib import ExitStack, contextmanager
from itertools import islice
from pathlib import Path

from boards.files import limits
from boards.files.choices import Choices
from boards.files.reading.decoding import encoding_of, text_of
from boards.files.reading.delimited import open_delimited
from boards.files.reading.documents import open_document
from boards.files.reading.headings import find_header, key
from boards.files.reading.source import Row, Source
from boards.files.reading.workbook import open_workbook
from boards.files.report import counted, listed, quoted
from boards.rules.errors import Invalid
from boards.rules.text import CONTROL

JSON = re.compile(r'(?:\s*(?://|```).*\n)*+\s*(\{\s*["}]|\[\s*[\[\]{"])')
UNSUPPORTED = {
    b"\xd0\xcf\x11\xe0": "an old XLS workbook, or has a password",
    b"%PDF-": "a PDF",
    b"\x1f\x8b": "compressed with gzip",
    b"\x89PNG": "a picture",
    b"\xff\xd8\xff": "a picture",
}


class Table:
    def __init__(self, source: Source, expected: Collection[str]) -> None:
        self.source = source
        first = list(islice((row for row in source.rows() if "".join(row[1]).strip()), 2 * limits.TITLE_ROWS))
        if not first:
            raise Invalid("The file has no rows.")
        self._header_row, self._header = 0, source.headings
        if self._header is None and (index := find_header(first[: limits.TITLE_ROWS + 1], expected)[1]) is not None:
            (self._header_row, self._header), first = first[index], first[index + 1 :]
            if index:
                source.notices.append(f"Row {self._header_row} is the header; {counted(index, 'row')} above left out.")
        names = [" ".join(CONTROL.sub(" ", cell[:200]).split()) for cell in self._header or ()]
        widths = sorted(_width(cells) for _, cells in first)
        if source.delimiter and names:
            width = len(names)
        else:
            width = max(len(names), widths[len(widths) // 2] if source.delimiter else max(widths, default=0))
        if width > limits.COLUMNS:
            if _width(names) > limits.COLUMNS or not names:
                raise Invalid(f"The file has more than {limits.COLUMNS:,} columns, the most allowed.")
            width = limits.COLUMNS
        self.headings = [name or f"Column {n}" for n, name in enumerate((names + [""] * width)[:width], 1)]
        self.sample = [cells + [""] * (width - len(cells)) for _, cells in first]

    def rows(self) -> Iterator[Row]:
        """The rows of data, none shorter than the header. A header that is repeated on each page is left out."""
        width, header = len(self.headings), self._header
        for number, cells in self.source.rows():
            if number > self._header_row and cells != header and "".join(cells).strip():
                yield number, cells if len(cells) >= width else cells + [""] * (width - len(cells))

    def find(self, column: str, option: str) -> int:
        if re.fullmatch(r"#[1-9][0-9]{0,3}", column) and int(column[1:]) <= len(self.headings):
            return int(column[1:]) - 1
        found = [n for n, heading in enumerate(self.headings) if heading == column.strip()]
        found = found or [n for n, heading in enumerate(self.headings) if key(heading) == key(column)]
        if len(found) > 1:
            numbers = " or ".join(f"'#{n + 1}'" for n in found)
            raise Invalid(f"{len(found)} columns are called {quoted(column)}. Set {option} to {numbers}.")
        if not found:
            raise Invalid(f"There is no column {quoted(column)}. {self.ask_for(option)}")
        return found[0]

    def ask_for(self, option: str) -> str:
        return f"Set {option} to one of {listed([*map(quoted, self.headings)])}."


@contextmanager
def open_table(path: Path, choices: Choices, expected: Collection[str] = ()) -> Iterator[Table]:
    """`expected` are headings that the header is likely to have."""
    expected = [*expected, *(choices.scores or ()), *(choices.names or ()), choices.player or "player"]
    with path.open("rb") as file:
        start = file.read(8)
    for signature, what in UNSUPPORTED.items():
        if start.startswith(signature):
            raise Invalid(f"The file is {what}. Save it as CSV, TSV, XLSX, JSON or JSON Lines.")
    with ExitStack() as held:
        if start.startswith(b"PK\x03\x04"):
            source = open_workbook(path, choices.sheet, expected, held)
        else:
            encoding, notices = encoding_of(path, choices.encoding)
            with text_of(path, encoding) as text:
                is_json = JSON.match(text.read(4096))
            source = open_document(path, encoding) if is_json else open_delimited(path, encoding, expected)
            source.notices += notices
        yield Table(source, expected)


def _width(cells: list[str]) -> int:
    return max((n for n, cell in enumerate(cells, 1) if cell.strip()), default=0)
