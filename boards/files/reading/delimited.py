"""CSV and TSV."""

import csv
from collections import Counter
from collections.abc import Collection, Iterator
from contextlib import suppress
from functools import partial
from itertools import islice
from pathlib import Path

from boards.files import limits
from boards.files.reading.decoding import BLOCK, text_of
from boards.files.reading.headings import find_header
from boards.files.reading.source import Row, Source, long_cell
from boards.files.report import FileProblem

DELIMITERS = {"\t": "tabs", ";": "semicolons", "|": "bars", ",": "commas"}

csv.field_size_limit(limits.CELL)


def open_delimited(path: Path, encoding: str, expected: Collection[str]) -> Source:
    delimiter = max(DELIMITERS, key=lambda candidate: _fit(_rows(path, encoding, candidate), expected))
    with path.open("rb") as file:
        lines = sum(block.count(b"\n") for block in iter(partial(file.read, BLOCK), b""))
    rows = partial(_rows, path, encoding, delimiter)
    return Source(f"text in {encoding}, separated by {DELIMITERS[delimiter]}", rows, lines, delimiter)


def _fit(rows: Iterator[Row], expected: Collection[str]) -> tuple[bool, int, int]:
    """csv.Sniffer is misled by title rows and decimal commas, so each delimiter is tried on the first rows."""
    first: list[Row] = []
    with suppress(FileProblem):
        first.extend(islice(rows, 2 * limits.TITLE_ROWS))
    widths = Counter(len(cells) for _, cells in first if len(cells) > 1)
    width, count = max(widths.items(), key=lambda pair: pair[::-1], default=(0, 0))
    return find_header(first, expected)[0] >= 2, count, width


def _rows(path: Path, encoding: str, delimiter: str) -> Iterator[Row]:
    """A row's number is the line that it starts on."""
    line = ""

    def lines() -> Iterator[str]:
        nonlocal line
        while line := file.readline(limits.LINE + 1):
            if len(line) > limits.LINE:
                raise FileProblem(
                    f"Row {reader.line_num + 1} is longer than {limits.LINE:,} characters, the most allowed."
                )
            yield line

    with text_of(path, encoding) as file:
        reader = csv.reader(lines(), delimiter=delimiter, skipinitialspace=True, strict=True)
        while True:
            number = reader.line_num + 1
            try:
                for cells in reader:
                    yield number, cells
                    number = reader.line_num + 1
                return
            except csv.Error:
                if reader.line_num > number or not line:
                    raise FileProblem(
                        f'Row {number} opens a quote (") that is not closed where its cell ends.'
                    ) from None
                # Within one line a stray quote, as in "Flash" Gordon, swallows no other row.
                try:
                    yield number, next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))
                except csv.Error:
                    raise long_cell(number) from None
