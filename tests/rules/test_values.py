from decimal import Decimal

import pytest
from hypothesis import strategies as st

from boards.rules.board import Rules
from boards.rules.columns import HIGHEST, LOWEST, Column
from boards.rules.errors import Invalid
from boards.rules.sentence import sentence
from tests.rules.seeded import for_all

TIME, MONEY = Column("Time", "asc", "duration", 3), Column(kind="decimal", places=2)
columns = st.builds(Column, kind=st.sampled_from(["decimal", "duration"]), places=st.integers(0, 9))


@for_all(columns, st.integers(LOWEST, HIGHEST) | st.sampled_from([LOWEST, HIGHEST, -1]))
def test_what_is_written_reads_back(column, units):
    text = column.text(units)
    assert len(text.partition(".")[2]) == column.places
    assert column.parse(text) == column.parse(Decimal(text)) == units
    assert column.parse(column.display(units).replace(",", "")) == units


@pytest.mark.parametrize(
    ("column", "value", "units", "shown"),
    [
        (Column(), "9007199254740993", 2**53 + 1, "9,007,199,254,740,993"),
        (Column(), "1e3", 1000, "1,000"),
        (Column(), "5.000", 5, "5"),
        (MONEY, 3, 300, "3.00"),
        (MONEY, "-.05", -5, "-0.05"),
        (TIME, "1:29.179", 89_179, "1:29.179"),
        (TIME, "125:11", 7_511_000, "2:05:11.000"),
    ],
)
def test_spellings(column, value, units, shown):
    assert (column.parse(value), column.display(units)) == (units, shown)


@pytest.mark.parametrize("value", [True, 1.5, None, [], "", "NaN", Decimal("NaN"), "1,000", "1_0", "٣", "1\n", "1:30"])
def test_what_is_not_an_exact_number_is_refused(value):
    with pytest.raises(Invalid, match="must be a number"):
        MONEY.parse(value)


@pytest.mark.parametrize(
    ("column", "value", "cause"),
    [
        (Column(), "0.5", "whole number"),
        (MONEY, "1.005", "at most 2 decimal places"),
        (MONEY, "1e-999999", "at most 2 decimal places"),
        (Column(), HIGHEST + 1, "between"),
        (MONEY, HIGHEST // 10, "between"),
        (Column(), "-1e999999", "between"),
        (TIME, "1:60", "a time such as"),
    ],
)
def test_nothing_is_rounded_or_clamped(column, value, cause):
    with pytest.raises(Invalid, match=cause):
        column.parse(value)


def test_bounds_include_their_ends():
    column = Column(min=1, max=3)
    assert [column.check_bounds(units) for units in (1, 3)] == [1, 3]
    for units, cause in ((0, "at least 1"), (4, "at most 3")):
        with pytest.raises(Invalid, match=cause):
            column.check_bounds(units)


def test_rules_in_a_sentence():
    assert sentence(Rules("Race", (Column("XP"), TIME), "sum", "shared")) == (
        "Each player's results are added up: highest XP wins, then shortest time. Tied players share a rank."
    )
