"""Which column is which: as the user chose, or else guessed from the headings."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from msgspec import structs

from boards.files.choices import Choices
from boards.files.reading import headings
from boards.files.reading.headings import NUMERIC, key
from boards.files.reading.table import Table
from boards.files.report import counted
from boards.rules import limits, text
from boards.rules.board import Rules
from boards.rules.columns import Column
from boards.rules.errors import Invalid

# How this product's own exports begin.
EXPORTED = ["rank", "player", "name", "country"]
EXPORTED_HISTORY = ["resultid", "player", "name"]


@dataclass
class Mapping:
    """Columns by index. Several make the player's id where a first and a last name stand in for one."""

    player: list[int]
    scores: list[int]
    names: list[int]
    country: int | None
    at: int | None
    attributes: dict[str, int]
    where: dict[int, str]
    statuses: list[int]
    # An export's ids and names are taken letter for letter.
    exported: bool

    def spelled(self, choices: Choices) -> Choices:
        """The choices that give this mapping with no guessing."""
        return structs.replace(
            choices,
            player="" if self.player == self.names or not self.player else _number(self.player[0]),
            scores=[*map(_number, self.scores)],
            names=[*map(_number, self.names)],
            country=_number(self.country),
            at=_number(self.at),
            attributes={name: _number(index) for name, index in self.attributes.items()},
        )

    def check(self, table: Table, rules: Rules, new_board: bool) -> None:
        if not self.player:
            raise Invalid(f"No column says who each player is. {table.ask_for('--player')}")
        if len(self.scores) < len(rules.columns) or (len(self.scores) > len(rules.columns) and not new_board):
            names = ", then ".join(column.name for column in rules.columns)
            raise Invalid(
                f"The board ranks by {counted(len(rules.columns), 'column')} ({names}), and the file gives "
                f"{len(self.scores)}. {table.ask_for('--score')[:-1]}{' for each' if rules.columns[1:] else ''}."
            )


class _Guesser:
    def __init__(self, table: Table) -> None:
        self.table = table
        self.keys = [key(heading) for heading in table.headings]
        # A nested field such as player.name also answers to its last part.
        self.tails = [key(heading.rpartition(".")[2]) for heading in table.headings]
        self.used: set[int] = set()

    def chosen(self, columns: Iterable[str | None], option: str) -> list[int]:
        found = [self.table.find(column, option) for column in columns if column]
        self.used.update(found)
        return found

    def guess(self, *lists: Sequence[str]) -> list[int]:
        """The free column with the likeliest of these headings, if there is one."""
        for words in lists:
            for keys in (self.keys, self.tails):
                for word in words:
                    if found := [n for n, name in enumerate(keys) if name == word and n not in self.used]:
                        self.used.add(found[0])
                        return found[:1]
        return []

    def names(self) -> list[int]:
        if set(self.tails) & set(headings.FIRST_NAMES) and set(self.tails) & {*headings.LAST_NAMES, "name", "nom"}:
            return self.guess(headings.FIRST_NAMES) + self.guess(headings.LAST_NAMES, headings.NAMES)
        return self.guess(headings.NAMES, [word for word in headings.LAST_NAMES if word != "last"])

    def scores(self, columns: Sequence[Column]) -> list[int]:
        found = []
        for n, column in enumerate(columns):
            usual = [f"tiebreakers{n}"] if n else headings.TIMES if column.kind == "duration" else headings.POINTS
            guess = self.guess([key(column.name)], usual)
            if not guess and not n:
                # Such as "Score 2025" or "Time (s)", and failing that the only column of numbers.
                like = [name for word in usual for name in self.keys if name.startswith(word) and self._numeric(name)]
                numeric = [name for name in self.keys if name not in headings.KNOWN and self._numeric(name)]
                guess = self.guess(like, numeric if len(numeric) == 1 else [])
            if not guess:
                break
            found += guess
        return found

    def _numeric(self, name: str) -> bool:
        index = self.keys.index(name)
        cells = [row[index] for row in self.table.sample if row[index].strip()]
        return index not in self.used and sum(bool(NUMERIC.fullmatch(cell)) for cell in cells) > len(cells) / 2


def map_columns(table: Table, choices: Choices, rules: Rules, new_board: bool) -> Mapping:
    columns = _Guesser(table)
    player = columns.chosen([choices.player], "--player")
    scores = columns.chosen(choices.scores or (), "--score")
    names = columns.chosen(choices.names or (), "--name")
    country = columns.chosen([choices.country], "--country")
    at = columns.chosen([choices.at], "--at")
    attributes = {
        text.attribute_name("--attribute", name): columns.chosen([column], "--attribute")
        for name, column in (choices.attributes or {}).items()
    }
    if at and choices.date:
        raise Invalid("Set --at for a column of dates or --date for all rows, not both.")
    if "country" in attributes:
        raise Invalid("Set --country for the country; it is not an attribute.")
    lead = next((len(start) for start in (EXPORTED, EXPORTED_HISTORY) if columns.keys[: len(start)] == start), 0)
    exported = bool(lead) and bool({"reachedatutc", "reachedat", "ofwhichbonus"} & set(columns.keys))
    if not scores and exported:
        scores = columns.chosen((_number(n) for n in range(lead, len(columns.keys))[: len(rules.columns)]), "--score")

    if choices.names is None:
        names = columns.names()
    if choices.player is None:
        player = columns.guess(headings.IDS) or columns.guess(headings.HANDLES if names else [], headings.WEAK_IDS)
    if choices.names is None and not names:
        names = columns.guess(headings.HANDLES, [] if choices.player else headings.TEAMS)
        if not names and player and columns.keys[player[0]] in (*headings.NAMES, *headings.TEAMS, *headings.HANDLES):
            names = player
    scores = scores or columns.scores(rules.columns)
    if choices.country is None:
        country = columns.guess(headings.COUNTRIES)
    if choices.at is None and not choices.date:
        at = columns.guess(headings.DATES)
    if choices.attributes is None:
        # Attributes are public, so an existing board takes only those that it already splits by.
        usual = [name for name, words in headings.SEGMENTS.items() if new_board and set(words) & set(columns.keys)]
        wanted = [*rules.segments, *usual][: limits.SEGMENTS]
        guesses = {name: [key(name), *headings.SEGMENTS.get(name, ())] for name in wanted if name != "country"}
        attributes = {name: columns.guess(words) for name, words in guesses.items()}
    return Mapping(
        player or names,
        scores,
        names,
        next(iter(country), None),
        next(iter(at), None),
        {name: found[0] for name, found in attributes.items() if found},
        {table.find(column, "--where"): value for column, value in choices.where.items()},
        [n for n, name in enumerate(columns.keys) if name in headings.STATUSES and n not in columns.used],
        exported,
    )


def _number(index: int | None) -> str:
    return "" if index is None else f"#{index + 1}"
