"""What every writer takes: a table that arrives in batches."""

from collections.abc import Callable, Generator, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any, NamedTuple

from boards.rules.columns import Column


class Value(NamedTuple):
    column: Column
    units: int


type Cell = str | int | datetime | Value | None


@dataclass
class Sheet[T]:
    """JSON gets `about` and the records as they are; CSV and XLSX get `headings` and each record's `cells`."""

    name: str
    about: dict[str, Any]
    headings: list[str]
    count: Callable[[], int]
    batches: Generator[Sequence[T]]
    cells: Callable[[T], list[Cell]]
