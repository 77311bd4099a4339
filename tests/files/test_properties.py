"""Values survive being written and read, and no input ends in anything but a result or a refusal."""

from contextlib import suppress
from datetime import UTC, datetime
from io import BytesIO
from zipfile import ZipFile

from hypothesis import example, given, settings
from hypothesis import strategies as st

from boards.files import exports
from boards.files.reading.dates import Dates
from boards.files.reading.numbers import Numbers
from boards.files.writing.sheet import Sheet, Value
from boards.rules.columns import HIGHEST, LOWEST, Column
from boards.rules.errors import Refusal
from boards.rules.text import CONTROL
from tests.files.samples import TIME, read, workbook
from tests.files.test_formats import ROWS, SAVED

patient = settings(deadline=None, database=None)
columns = st.just(Column()) | st.builds(Column, kind=st.sampled_from(["decimal", "duration"]), places=st.integers(0, 9))
units = st.integers(LOWEST, HIGHEST) | st.integers(-(10**7), 10**11)
names = st.text(st.characters(codec="utf-8") | st.sampled_from("=+-@'\",; "), min_size=1, max_size=20).filter(
    lambda name: name == name.strip() and not CONTROL.search(name)
)
AT = datetime(2026, 3, 14, 15, 30, tzinfo=UTC)


@patient
@given(columns, st.lists(units, min_size=1), st.sampled_from([",.", ".,", " ,", "\xa0,", "'."]))
def test_a_displayed_number_reads_back_in_any_style(column, values, style):
    cells = [column.display(value).translate(str.maketrans(",.", style)) for value in values]
    reader = Numbers(column, "x", lambda: cells, "point" if style[1] == "." else "comma")
    assert list(map(reader.read, cells)) == values


@patient
@given(st.integers(0, 9), st.lists(st.integers(-(10**10), 10**10), min_size=1), st.sampled_from([",.", ".,"]))
def test_an_unaided_reading_is_right_or_refused(places, values, style):
    column = Column(kind="decimal", places=places)
    cells = [column.display(value).translate(str.maketrans(",.", style)) for value in values]
    with suppress(Refusal):
        assert list(map(Numbers(column, "x", lambda: cells, None, ";" if style == ".," else ",").read, cells)) == values


@patient
@given(
    st.lists(st.datetimes(datetime(1900, 1, 1), datetime(2100, 1, 1), timezones=st.just(UTC)), min_size=1),  # noqa: DTZ001
    st.sampled_from(["%Y-%m-%d %X", "%d/%m/%Y %X", "%m/%d/%Y %I:%M:%S %p", "%d.%m.%Y %X", "%d %b %Y %X"]),
)
def test_a_date_reads_back(times, form):
    cells = [time.strftime(form) for time in times]
    reader = Dates(UTC, "x", lambda: cells, "mdy" if form.startswith("%m") else "dmy")
    assert list(map(reader.read, cells)) == [time.replace(microsecond=0) for time in times]


@settings(patient, max_examples=60)
@given(st.sampled_from(["csv", "xlsx"]), columns, st.lists(st.tuples(names, units), min_size=1, max_size=5))
@example("xlsx", Column(), [("<r>a<b</r>", 1), ("_x0041_", 2), ("=1+1", HIGHEST)])
@example("csv", Column(), [("'=1+1", 1), ("@x", 2), ("'tis", LOWEST)])
@example("csv", Column(kind="decimal", places=3), [("a", 1_234)])
def test_a_written_table_reads_back(format, column, rows):
    headings = ["Rank", "Player", "Name", "Country", "Score", "Reached at (UTC)"]
    batches = (batch for batch in [rows])
    sheet = Sheet(
        "", {}, headings, rows.__len__, batches, lambda row: [1, "p", row[0], None, Value(column, row[1]), AT]
    )
    lines, _ = read(b"".join(exports.write(sheet, format)), column)
    assert [(line.name, *line.values, line.at) for line in lines] == [(*row, AT) for row in rows]


@settings(patient, max_examples=500)
@given(st.text("0123456789.,:-+/ eETZhms'\"Mar²∞", max_size=30) | st.text(max_size=30), columns)
def test_any_cell_is_read_or_refused(cell, column):
    with suppress(Refusal):
        assert LOWEST <= Numbers(column, "x", lambda: [cell], None).read(cell) <= HIGHEST
    with suppress(Refusal):
        assert Dates(UTC, "x", lambda: [cell], None).read(cell).tzinfo is UTC


pieces = st.binary(max_size=6) | st.sampled_from(
    [b'"', b"\n", b",", b"[", b"]", b"{", b"}", b"\\ud800", b"1e999", b"\0"]
)
edits = st.lists(st.tuples(st.integers(0, 5_000), st.integers(0, 8), pieces), max_size=4)


def damaged(content, edits):
    for place, length, piece in edits:
        place %= len(content) + 1
        content = content[:place] + piece + content[place + length :]
    return content


@settings(patient, max_examples=400)
@given(st.sampled_from([*SAVED.values(), b""]), edits)
def test_a_damaged_file_is_read_or_refused(content, edits):
    with suppress(Refusal):
        lines, _ = read(
            damaged(content if isinstance(content, bytes) else content.encode(), edits), TIME, scores=["#3"]
        )
        assert all(line.player.isprintable() and not CONTROL.search(line.name or "") for line in lines)


@settings(patient, max_examples=60)
@given(st.sampled_from(["sheet1.xml", "workbook.xml", "sharedStrings.xml", "styles.xml"]), edits)
def test_a_workbook_with_a_damaged_part_is_read_or_refused(part, edits):
    out = BytesIO()
    with ZipFile(BytesIO(workbook(ROWS))) as whole, ZipFile(out, "w") as copy:
        for name in whole.namelist():
            copy.writestr(name, damaged(whole.read(name), edits if name.endswith(part) else []))
    with suppress(Refusal):
        assert len(read(out.getvalue())[0]) <= len(ROWS)
