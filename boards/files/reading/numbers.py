"""Scores as people write them. A column has one decimal mark, which its own values settle where they can."""

import re
from collections import Counter
from collections.abc import Callable, Iterable
from functools import cached_property
from unicodedata import normalize

from boards.files.choices import Mark
from boards.files.reading.source import Exact
from boards.files.report import FileProblem, quoted
from boards.rules.columns import Column
from boards.rules.errors import Invalid

VOTES = 1_000
SIGNS = str.maketrans({"−": "-", "–": "-", "’": "'"})
MARKS: dict[Mark, str] = {"point": ".", "comma": ","}
TWO_WAYS = re.compile(r"[+-]?[1-9]\d{0,2}[.,]\d{3}", re.ASCII)
UNITS = re.compile(
    r"(?:(\d{1,9}) ?h)? ?(?:(\d{1,9}) ?(?:min|m|'))? ?(?:(\d{1,9})([.,]\d+)? ?(?:sec|s|\"|''))?", re.ASCII
)


def _number(mark: str, group: str) -> re.Pattern[str]:
    """Groups are of three digits, or as in India: 12,34,567."""
    grouped = rf"[1-9]\d{{0,2}}([{group} '])\d{{3}}(?:\1\d{{3}})*|[1-9]\d?(?:,\d\d)+,\d{{3}}(?<![{mark}]\d{{3}})"
    return re.compile(rf"[+-]?(?:(?:\d+|{grouped})(?:[{mark}]\d*)?|[{mark}]\d+)(?:[eE][+-]?\d+)?", re.ASCII)


FORMS: dict[Mark, re.Pattern[str]] = {"point": _number(".", ","), "comma": _number(",", ".")}
PLAIN: dict[Mark, dict[int, int | None]] = {
    "point": str.maketrans("", "", ", '"),
    "comma": str.maketrans(",", ".", ". '"),
}


class Numbers:
    """Reads one column. `cells` gives all of it again, and is used only if a value has a point or a comma."""

    def __init__(
        self, column: Column, heading: str, cells: Callable[[], Iterable[str]], chosen: Mark | None, delimiter: str = ""
    ) -> None:
        self.column, self.heading = column, heading
        self._cells, self._chosen, self._delimiter = cells, chosen, delimiter
        self.notices: list[str] = []

    def read(self, cell: str) -> int:
        """The value in the column's unit."""
        column = self.column
        plain = int(cell) if cell.isascii() and cell.isdigit() and len(cell) < 20 else self.plain(cell)
        return column.check_bounds(column.parse(plain, column.name), column.name)

    def plain(self, cell: str) -> str:
        """The value as the API takes it."""
        if type(cell) is Exact:
            return cell
        cell = _tidy(cell)
        if self.column.kind == "duration":
            if ":" in cell:
                return cell.replace(",", ".")
            if cell and (units := UNITS.fullmatch(cell)):
                hours, minutes, seconds = (int(part or 0) for part in units.groups()[:3])
                return f"{hours * 3600 + minutes * 60 + seconds}{(units[4] or '').replace(',', '.')}"
        elif ":" in cell:
            raise Invalid(f"{self.column.name} must be a number; a time needs a board whose column is a duration")
        mark: Mark = self.mark if ("." in cell or "," in cell) and _fits(cell) else "point"
        if FORMS[mark].fullmatch(cell):
            return cell.translate(PLAIN[mark])
        if _fits(cell):
            raise Invalid(f"this column is read with a decimal {mark}; correct the cell, or set --decimal")
        return cell

    @cached_property
    def mark(self) -> Mark:
        if self._chosen:
            return self._chosen
        votes: Counter[Mark] = Counter()
        doubtful: list[str] = []
        for cell in self._cells():
            if type(cell) is not Exact and ("." in (cell := _tidy(cell)) or "," in cell):
                if len(fits := _fits(cell)) == 1:
                    votes[fits[0]] += 1
                    if votes[fits[0]] == VOTES:
                        break
                elif TWO_WAYS.fullmatch(cell) and len(doubtful) < VOTES:
                    doubtful.append(cell)
        if votes:
            return votes.most_common(1)[0][0]
        return self._settle(doubtful) if doubtful else "point"

    def _settle(self, doubtful: list[str]) -> Mark:
        """Every value is like 1,234. That is taken only where the board's column and the file's style agree."""
        example, places = doubtful[0], self.column.places
        as_decimal: Mark = "point" if "." in example else "comma"
        usual: Mark = "comma" if self._delimiter == ";" else "point"
        doubt = (
            f"{quoted(example)} in column {quoted(self.heading)} could be "
            f"{example.replace(',', '.')} or {re.sub('[.,]', '', example)}."
        )
        if all(MARKS[as_decimal] in cell for cell in doubtful):
            if places >= 3 and (as_decimal == usual == "point" or self.column.kind == "duration"):
                return as_decimal
            too_fine = any(len(cell[-3:].rstrip("0")) > places for cell in doubtful)
            if as_decimal != usual and too_fine and self.column.kind != "duration":
                self.notices.append(f"{doubt} Only the second fits the board, so it is taken. If not, set --decimal.")
                return usual
        raise FileProblem(f"{doubt} Set --decimal to point or comma.")


def _tidy(cell: str) -> str:
    return (cell if cell.isascii() else normalize("NFKC", cell).translate(SIGNS)).strip()


def _fits(cell: str) -> list[Mark]:
    return [mark for mark, form in FORMS.items() if form.fullmatch(cell)]
