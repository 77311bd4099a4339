"""Numbers, times and dates: each column is read one way, or not at all."""

from datetime import UTC, datetime
from zoneinfo import ZoneInfo

import pytest

from boards.files.reading.dates import Dates
from boards.files.reading.numbers import Numbers
from boards.files.report import FileProblem
from boards.rules.columns import Column
from boards.rules.errors import Invalid
from tests.files.samples import TIME

WHOLE, FINE = Column(), Column(kind="decimal", places=3)


def numbers(cells, column=FINE, chosen=None, delimiter=","):
    return list(map(Numbers(column, "x", lambda: cells, chosen, delimiter).read, cells))


def dates(cells, chosen=None, zone=UTC):
    return list(map(Dates(zone, "x", lambda: cells, chosen).read, cells))


@pytest.mark.parametrize(
    ("cells", "column", "units"),
    [
        (["65,487", "87,18"], FINE, [65_487, 87_180]),
        (["1,234", "1,000,000"], FINE, [1_234_000, 10**9]),
        (["1.234", "2.000,5"], FINE, [1_234_000, 2_000_500]),
        (["65.487", "70.000"], FINE, [65_487, 70_000]),
        (["1,234", "950"], WHOLE, [1234, 950]),
        (["7.0", "1e3", "+4", "１２", "1'000", "12,34,567"], WHOLE, [7, 1000, 4, 12, 1000, 1_234_567]),
        (["2:05:11", "1:29.179", "1:29,179", "59.5"], TIME, [7_511_000, 89_179, 89_179, 59_500]),
        (["2h05m11s", "1m 29.179s", "12,345"], TIME, [7_511_000, 89_179, 12_345]),
    ],
)
def test_numbers(cells, column, units):
    assert numbers(cells, column) == units


@pytest.mark.parametrize(
    ("cell", "column", "delimiter"),
    [("1,234", FINE, ","), ("1,234", FINE, ";"), ("1.234", FINE, ";"), ("1.234", WHOLE, ","), ("7,000", WHOLE, ",")],
)
def test_a_number_with_two_readings_names_the_option(cell, column, delimiter):
    with pytest.raises(FileProblem, match=rf"'{cell}' .* could be .* --decimal"):
        numbers([cell, "5"], column, delimiter=delimiter)


def test_the_option_settles_it():
    assert [numbers(["1,234"], chosen=mark) for mark in ("point", "comma")] == [[1_234_000], [1_234]]


def test_evidence_at_the_end_of_a_long_column_counts():
    assert numbers(["1,234"] * 5_000 + ["0,5"])[0] == 1_234


def test_a_value_against_the_rest_of_its_column_is_refused():
    with pytest.raises(Invalid, match="decimal point"):
        numbers(["12,5", "1.5", "2.5"])


@pytest.mark.parametrize("cell", ["1:11:785", "1:75", "1:2:3", "1.29.179", "12 34", "1,23,4", "NaN", "1_000", "h", "٣"])
def test_what_is_no_time_is_refused(cell):
    with pytest.raises(Invalid):
        numbers([cell], TIME)


@pytest.mark.parametrize(
    "cell",
    [
        *("2026-03-14 15:30", "2026-03-14T16:30:00+01:00", "2026-03-14 15:30:00 UTC", "2026/3/14 15:30:00"),
        *("14/03/2026 15:30", "3/14/2026 3:30 PM", "14.03.26 15:30", "14 Mar 2026 15:30", "March 14, 2026 3:30pm"),
        *("Sat Mar 14 2026 16:30:00 GMT+0100 (Central European Time)", "46095.6458333", "1773502200", "1773502200000"),
    ],
)
def test_dates(cell):
    assert dates([cell]) == [datetime(2026, 3, 14, 15, 30, tzinfo=UTC)]


@pytest.mark.parametrize("cell", ["2026-07-01", "1.7.2026", "1 Jul 2026", "46204", "20260701"])
def test_a_date_without_an_offset_is_in_the_boards_zone(cell):
    assert dates([cell], zone=ZoneInfo("Europe/Berlin")) == [datetime(2026, 6, 30, 22, tzinfo=UTC)]


def test_day_or_month_first():
    with pytest.raises(FileProblem, match="--date-order"):
        dates(["03/04/2026"])
    assert dates(["03/04/2026"], "mdy")[0].month == 3
    assert dates(["03/04/2026", "13/04/2026"])[0].month == 4
    with pytest.raises(Invalid, match="day first"):
        dates(["13/04/2026", "14/04/2026", "04/15/2026"])


@pytest.mark.parametrize("cell", ["", "14 March", "March 2026", "10:15", "2026-02-30", "2026", "1 Mar 2026 9:00 CST"])
def test_a_partial_or_impossible_date_is_refused(cell):
    with pytest.raises(Invalid):
        dates([cell])
