"""What checking a file found: the console's preview and the output of --dry-run."""

from msgspec import Struct

from boards.files import limits
from boards.files.choices import Choices
from boards.rules.board import Rules
from boards.rules.errors import Refusal

EXAMPLES = 10


class FileProblem(Refusal):
    """Something about the whole file. Unlike an Invalid cell, it is not cured by skipping a row."""

    status = 422


class Problem(Struct, array_like=True):
    row: int
    column: str
    message: str


class Reading(Struct):
    """How one column is used, with a few of its cells beside what they were read as."""

    role: str
    heading: str
    examples: list[tuple[str, str]] = []


class Leader(Struct):
    rank: int | None
    name: str
    values: list[str]


class Change(Struct):
    name: str
    before: str
    after: str


class Changes(Struct):
    """A corrected file against the import that it replaces, counted in rows."""

    unchanged: int = 0
    changed: int = 0
    added: int = 0
    removed: int = 0
    examples: list[Change] = []


class Report(Struct):
    format: str = ""
    sheets: list[str] = []
    headings: list[str] = []
    # The choices with every guess filled in.
    choices: Choices | None = None
    rules: Rules | None = None
    readings: list[Reading] = []

    rows: int = 0
    bad_rows: int = 0
    problems: list[Problem] = []
    # Rows without a result, by reason: DNF, no score and so on.
    left_out: dict[str, int] = {}
    notices: list[str] = []
    # Why the import cannot go ahead.
    stops: list[str] = []

    period: str = ""
    periods: dict[str, int] = {}
    fingerprint: str = ""
    # The number of an import that already brought these rows.
    repeats: int | None = None
    top_period: str = ""
    top: list[Leader] = []
    changes: Changes | None = None

    def add_problem(self, row: int, column: str, message: str) -> None:
        self.bad_rows += 1
        if len(self.problems) < limits.PROBLEMS:
            self.problems.append(Problem(row, column, message))

    def leave_out(self, reason: str) -> None:
        self.left_out[reason] = self.left_out.get(reason, 0) + 1


def quoted(cell: str) -> str:
    """A cell for a message: short, and harmless to a terminal."""
    shown = "".join(c if c.isprintable() else " " for c in cell[:60]).strip()
    return f"'{shown}{'…' if len(cell) > 60 else ''}'"


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def listed(items: list[str]) -> str:
    more = f" and {len(items) - EXAMPLES:,} more" if len(items) > EXAMPLES else ""
    return ", ".join(items[:EXAMPLES]) + more
