"""A board's rules in plain words."""

from boards.rules.board import Rules
from boards.rules.columns import Column

KEPT = {
    "best": "Each player's best result counts",
    "latest": "Each player's latest result counts",
    "sum": "Each player's results are added up",
}
TIED = {"first": "Ties go to whoever got there first", "shared": "Tied players share a rank"}


def sentence(rules: Rules) -> str:
    first, *rest = map(_preference, rules.columns)
    then = "".join(f", then {preference}" for preference in rest)
    return f"{KEPT[rules.keep]}: {first} wins{then}. {TIED[rules.ties]}."


def _preference(column: Column) -> str:
    low, high = ("shortest", "longest") if column.kind == "duration" else ("lowest", "highest")
    # Lower-case an ordinary word, but leave XP or K/D alone.
    name = column.name.lower() if column.name[1:].islower() else column.name
    return f"{low if column.order == 'asc' else high} {name}"
