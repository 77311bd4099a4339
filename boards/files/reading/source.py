"""What every file format gives: numbered rows of text cells."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

from boards.files import limits
from boards.files.report import FileProblem

type Row = tuple[int, list[str]]


class Exact(str):
    """A cell that the file stores as a number, so its point is a decimal point in any country."""


@dataclass
class Source:
    format: str
    # Starts from the top at each call.
    rows: Callable[[], Iterator[Row]]
    # About how many rows there are, for a progress bar.
    size: int
    delimiter: str = ""
    # Set where the format names its columns, so that no row is a header.
    headings: list[str] | None = None
    sheets: list[str] = field(default_factory=list)
    notices: list[str] = field(default_factory=list)


def long_cell(row: int) -> FileProblem:
    return FileProblem(f"Row {row} has a cell of more than {limits.CELL:,} characters, the most allowed.")
