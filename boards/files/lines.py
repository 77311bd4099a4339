"""From a row's cells to a result."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress
from datetime import UTC, datetime
from decimal import Decimal
from functools import cached_property, lru_cache, partial
from unicodedata import normalize

from msgspec import Struct, msgpack, structs

from boards.files.choices import Choices
from boards.files.mapping import Mapping
from boards.files.reading.dates import Dates
from boards.files.reading.numbers import Numbers
from boards.files.reading.table import Table
from boards.files.report import Report, quoted
from boards.files.writing.text import unguarded
from boards.models.countries import country_code
from boards.models.specs import BoardSpec
from boards.rules import limits, text
from boards.rules.columns import NUMBER, Column
from boards.rules.errors import Invalid

NOT_RANKED = {"DNF", "DNS", "DQ", "DSQ", "DISQ", "DNC", "DNQ", "WD", "RET", "OTL", "CUT", "DISQUALIFIED", "RETIRED"}
NOT_RANKED |= {"WITHDRAWN", "DID NOT FINISH", "DID NOT START", "VOIDED", "HELD", "REPLACED"}
# Only in the score's own cell: in a column called State, NM is New Mexico.
NO_RESULT = NOT_RANKED | {"NM", "NT", "N/A", "NA"}
BLANK = {"", "-", "--", "–", "—"}
ODD_SPACE = re.compile(rf"(?:{text.CONTROL.pattern}|[\xa0\u202f\u200b\ufeff])+")
WHOLE = re.compile(r"(\d+)\.00?", re.ASCII)
SHORTENED = re.compile(r"\d\.\d+E\+\d+", re.ASCII)
TOTALS = {"total", "totals", "total:", "grand total"}
UNKNOWN_COUNTRIES = 50


class Line(Struct, array_like=True, gc=False):
    """A row that has been read. Values are in their columns' units."""

    row: int
    player: str
    values: list[int]
    at: datetime | None
    name: str | None
    country: str | None
    attributes: dict[str, str | None] | None


pack = msgpack.Encoder().encode
unpack = msgpack.Decoder(list[Line]).decode


def tidy(cell: str) -> str:
    if cell.isascii() and cell.isprintable():
        return cell.strip()
    return normalize("NFC", ODD_SPACE.sub(" ", cell)).strip()


def _identifier(cell: str) -> str:
    """A spreadsheet turns 7 into 7.0."""
    return whole[1] if "." in cell and (whole := WHOLE.fullmatch(cell)) else cell


class LineReader:
    def __init__(
        self, table: Table, mapping: Mapping, choices: Choices, board: BoardSpec, disguise: Callable[[str], str]
    ) -> None:
        self.table, self.mapping, self.choices, self.disguise = table, mapping, choices, disguise
        columns, headings = board.rules.columns, table.headings
        if len(mapping.scores) > len(columns):
            # A new board with more columns than its preset takes their names from the file.
            named = [headings[index][:40] for index in mapping.scores]
            more = (Column(name) for name in named[len(columns) :])
            columns = (structs.replace(columns[0], name=named[0]), *columns[1:], *more)
        self.numbers = [
            Numbers(column, headings[index], partial(self._cells, index), choices.decimal, table.source.delimiter)
            for column, index in zip(columns, mapping.scores, strict=True)
        ]
        self.date = None
        if mapping.at is not None:
            zone = UTC if "UTC" in headings[mapping.at].upper() else board.zone
            where = f"column {quoted(headings[mapping.at])}"
            self._date = lru_cache(4096)(Dates(zone, where, partial(self._cells, mapping.at), choices.date_order).read)
        elif choices.date:
            self.date = Dates(board.zone, "--date", lambda: [choices.date], choices.date_order).read(choices.date)
        self._text: Callable[[str], str] = str if mapping.exported else tidy
        self._country = lru_cache(4096)(self._find_country)
        self.unknown_countries: Counter[str] = Counter()
        self.country_doubts: set[str] = set()
        self.disguised = 0

    def lines(self, report: Report, admit: Callable[[Line], None]) -> Iterator[Line]:
        """The good rows. `admit` may refuse one; that and every other problem goes in the report."""
        mapping, headings = self.mapping, self.table.headings
        width, scores = len(headings), list(zip(mapping.scores, self.numbers, strict=True))
        for number, cells in self._rows():
            if len(cells) > width and "".join(cells[width:]).strip():
                report.add_problem(number, "", "the row has more cells than the header; is a separator unquoted?")
                continue
            if reason := self._no_result(cells):
                report.leave_out(reason)
                continue
            # The column that a refusal is about.
            index = mapping.player[0]
            try:
                id = self._joined(cells, mapping.player)
                if id.lower() in TOTALS and number == self._last_row and not mapping.exported:
                    raise Invalid("this last row looks like a total, not a player")
                line = Line(number, self._player(id), [], self.date, None, None, None)
                for index, numbers in scores:
                    line.values.append(numbers.read(cells[index]))
                if mapping.names:
                    index = mapping.names[0]
                    line.name = self._name(self._joined(cells, mapping.names), id)
                if mapping.attributes:
                    line.attributes = {}
                    for name, index in mapping.attributes.items():
                        if value := self._joined(cells, [index]):
                            value = value if mapping.exported else _identifier(value)
                            line.attributes[name] = text.line(name, value, limits.ATTRIBUTE_VALUE)
                index = mapping.player[0]
                if mapping.at is not None:
                    index = mapping.at
                    line.at = self._date(cells[index])
                admit(line)
            except Invalid as error:
                cell = quoted(cells[index]) if cells[index].strip() else "empty"
                report.add_problem(number, headings[index], f"{cell}: {error}")
                continue
            if mapping.country is not None and (cell := cells[mapping.country]) not in BLANK:
                line.country = self._country(cell)
                unknown = self.unknown_countries
                if line.country is None and cell.strip() and (cell in unknown or len(unknown) < UNKNOWN_COUNTRIES):
                    unknown[cell] += 1
            yield line

    def widen(self) -> tuple[Column, ...]:
        """For a new board: its columns, with as many decimal places as the file needs."""
        for index, numbers in zip(self.mapping.scores, self.numbers, strict=True):
            column, places = numbers.column, numbers.column.places
            for cell in self._cells(index):
                if not cell.isdigit():
                    with suppress(Invalid, ArithmeticError):
                        if NUMBER.fullmatch(plain := numbers.plain(cell).rpartition(":")[2]):
                            places = max(places, -int(Decimal(plain).normalize().as_tuple().exponent))
            if (places := min(places, limits.PLACES)) > column.places:
                scale = 10 ** (places - column.places)
                low, high = (bound and bound * scale for bound in (column.min, column.max))
                kind = "duration" if column.kind == "duration" else "decimal"
                numbers.column = structs.replace(column, kind=kind, places=places, min=low, max=high)
        return tuple(numbers.column for numbers in self.numbers)

    @cached_property
    def _last_row(self) -> int:
        return max(number for number, _ in self.table.rows())

    def _rows(self) -> Iterator[tuple[int, list[str]]]:
        rows = self.table.rows()
        if where := [(index, _identifier(tidy(value)).casefold()) for index, value in self.mapping.where.items()]:
            return (row for row in rows if all(_identifier(tidy(row[1][n])).casefold() == v for n, v in where))
        return rows

    def _cells(self, index: int) -> Iterator[str]:
        return (cells[index] for _, cells in self.table.rows())

    def _no_result(self, cells: list[str]) -> str:
        mapping = self.mapping
        for index in mapping.statuses:
            if (word := cells[index].strip().upper()) in NOT_RANKED:
                return word
        if not (score := cells[mapping.scores[0]]).isdigit():
            if (word := score.strip().upper()) in BLANK:
                return "no score"
            if word in NO_RESULT:
                return word
        return "removed player" if mapping.exported and not cells[mapping.player[0]] else ""

    def _joined(self, cells: list[str], indexes: list[int]) -> str:
        if len(indexes) > 1:
            return " ".join([part for index in indexes if (part := self._joined(cells, [index]))])
        cell = self._text(cells[indexes[0]])
        return unguarded(cell) if cell[:1] == "'" and self.table.source.delimiter else cell

    def _player(self, id: str) -> str:
        if not self.mapping.exported and not id.isalnum():
            if "@" in id and text.EMAIL.search(id):
                self.disguised += 1
                return self.disguise(id.casefold())
            if SHORTENED.fullmatch(id):
                raise Invalid("a spreadsheet has cut this id short; format the column as text, and enter it again")
            id = _identifier(id) if id.isprintable() else "".join(filter(str.isprintable, id))
        return text.player_id(id and self.choices.id_prefix + id, "the player's id")

    def _name(self, name: str, id: str) -> str | None:
        if not name or (name == id and "@" in name and not self.mapping.exported and text.EMAIL.search(name)):
            return None
        return text.line("the name", name, limits.NAME)

    def _find_country(self, cell: str) -> str | None:
        try:
            return country_code(tidy(cell), "The country")
        except Invalid as error:
            if "different countries" in str(error):
                self.country_doubts.add(f"{error}.")
            return None
