"""One table, as many programs and people save it."""

import json
from datetime import UTC, datetime, time, timedelta
from io import BytesIO
from zipfile import ZIP_DEFLATED, ZipFile

import pytest

from boards.files import limits
from boards.rules.columns import Column
from boards.rules.errors import Refusal
from tests.files.samples import TIME, read, results, workbook

CSV = "Bib,Name,Points\n7,Zoë Müller,1234.5\n8,José Núñez,-2\n"
ROWS = [["Bib", "Name", "Points"], [7, "Zoë Müller", 1234.5], [8, "José Núñez", -2]]
RECORDS = [dict(zip(("bib", "name", "points"), row, strict=True)) for row in ROWS[1:]]
EXPECTED = [("7", "Zoë Müller", 123450), ("8", "José Núñez", -200)]
SAVED = {
    **{name: CSV.encode(name) for name in ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252")},
    "windows line ends": CSV.replace("\n", "\r\n"),
    "old mac line ends": CSV.replace("\n", "\r"),
    "tabs": CSV.replace(",", "\t"),
    "german": CSV.replace(",", ";").replace("1234.5", "1.234,5"),
    "french": CSV.replace(",", ";").replace("1234.5", "1\u202f234,5").replace("-", "−"),
    "thousands": CSV.replace("1234.5", '"1,234.50"'),
    "title rows": f"Spring Cup, final results\nDate,2026-03-14\n\n{CSV}",
    "a separator line": f"sep=;\n{CSV.replace(',', ';')}",
    "empty rows": CSV.replace("\n", "\n,,\n\n"),
    "a header on each page": CSV.replace("8,", "Bib,Name,Points\n8,"),
    "capitals and spaces": CSV.replace("Bib,Name,Points", "BIB , NAME,points ").replace(",", ", "),
    "ids as decimals": CSV.replace("7,", "7.0,"),
    "combining accents": CSV.replace("ë", "e\u0308"),
    "first and last names": "Bib,First name,Last name,Points\n7,Zoë,Müller,1234.5\n8,José,Núñez,-2",
    "workbook": workbook(ROWS),
    "workbook with a cover and a title": workbook([["Read me"]], [["Spring Cup"], [], *ROWS]),
    "json": json.dumps(RECORDS),
    "json in utf-16": json.dumps(RECORDS, ensure_ascii=False).encode("utf-16"),
    "json with a comment": f"// exported\n{json.dumps(RECORDS, indent=2)}",
    "json wrapped": json.dumps({"prizes": [{}, {}, {}], "data": {"results": RECORDS}}),
    "json nested": json.dumps([{"user": {"id": r["bib"], "name": r["name"]}, "points": r["points"]} for r in RECORDS]),
    "json by key": json.dumps({"users": {r["bib"]: {"name": r["name"], "points": r["points"]} for r in RECORDS}}),
    "json of lists": json.dumps(ROWS),
    "json lines": "\n".join(map(json.dumps, RECORDS)),
}


@pytest.mark.parametrize("name", SAVED)
def test_an_ordinary_file_just_works(name):
    assert results(SAVED[name]) == EXPECTED


@pytest.mark.parametrize(
    ("encoding", "name"),
    [
        *(("cp1252", name) for name in ("Åsa Öberg", "François", "Søren Kjær", "O’Neil", "Þór Guðjónsson", "Peña")),
        ("cp1251", "Иван Петров"),
        ("cp932", "山田 さくら"),
    ],
)
def test_an_old_encoding_is_read_and_named(encoding, name):
    lines, report = read(f"name,points\n{name},1\n".encode(encoding))
    assert lines[0].name == name
    assert encoding in report.notices[0] and "--encoding" in report.notices[0]


def test_an_accent_that_comes_late_settles_the_encoding():
    content = "name,points\n" + "Ann,1\n" * 30_000 + "Zoë,2\n"
    assert results(content.encode("cp1252"))[-1][0] == "Zoë"


def test_the_encoding_can_be_chosen():
    assert results("name,points\nMichał,1".encode("cp1250"), encoding="cp1250")[0][0] == "Michał"


def test_a_file_without_a_header_loses_no_row():
    assert results("Ann,5\nBob,DNF\nCy,7", player="#1", scores=["#2"]) == [("Ann", None, 500), ("Cy", None, 700)]


def test_a_stray_quote_within_a_line_is_harmless():
    assert [name for name, *_ in results('name,points\n"Flash" Gordon,1\nAnn,2')] == ["Flash Gordon", "Ann"]


def test_excel_times_dates_and_binary_fractions():
    rows = [["Name", "Time", "Date"], ["a", time(0, 1, 29, 179_000), datetime.fromisoformat("2026-03-04T10:15")]]
    rows += [["b", timedelta(hours=26, seconds=11), "2026-03-04"], ["c", 0.1 + 0.2, 46085]]
    lines, _ = read(workbook(rows), TIME)
    assert [line.values for line in lines] == [[89_179], [93_611_000], [300]]
    assert [line.at for line in lines] == [datetime(2026, 3, 4, *clock, tzinfo=UTC) for clock in ((10, 15), (), ())]


def test_another_sheet_is_mentioned_and_can_be_chosen():
    book = workbook(Men=ROWS, Women=[ROWS[0], [9, "Ann", 1]])
    assert "'Women'" in read(book)[1].notices[0]
    assert results(book, sheet="women") == [("9", "Ann", 100)]


def test_json_keeps_19_digits_and_a_field_that_comes_late():
    records = [{"id": n, "score": 2**63 - 1} for n in range(300)] + [{"id": "z", "score": 1, "country": "GER"}]
    lines, _ = read(json.dumps(records), Column())
    assert (lines[0].values, lines[-1].country) == ([2**63 - 1], "DE")


def test_rows_without_a_result_are_counted_and_not_ranked():
    lines, report = read("name,points,status\na,DNF,\nb,dns,\nc,,\nd,5,DQ\ne,0,ok")
    assert [line.player for line in lines] == ["e"]
    assert report.left_out == {"DNF": 1, "DNS": 1, "no score": 1, "DQ": 1}


@pytest.mark.parametrize(
    ("row", "column", "cause"),
    [
        ("Bob,1,234", "", "more cells than the header"),
        ("Bob,#DIV/0!", "points", "must be a number"),
        ("Bob,1.239", "points", "never rounded"),
        ("Bob,1:29", "points", "duration"),
        (",5", "id", "1 to 128"),
        ("7.65612E+16,5", "id", "cut this id short"),
        ("Total,9", "id", "looks like a total"),
    ],
)
def test_a_bad_row_is_named_with_its_column(row, column, cause):
    lines, report = read(f"id,points\nAnn,1.5\n\n{row}\n")
    [problem] = report.problems
    assert (len(lines), problem.row, problem.column) == (1, 4, column)
    assert cause in problem.message


def zipped(name, content):
    out = BytesIO()
    with ZipFile(out, "w", ZIP_DEFLATED) as archive:
        archive.writestr(name, content)
    return out.getvalue()


REFUSED = {
    "no rows": b"",
    "XLS workbook": b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1",
    "not an XLSX workbook": zipped("notes.txt", "hello"),
    "Row 2 opens a quote": 'name,points\n"Ann,1\nBob,2\n',
    "Row 3 opens a quote": 'name,points\nCy,3\n"Ann,1\n"Bob,2\n',
    "Row 2 has a cell of more than": f"name,points\n{'x' * (limits.CELL + 1)},1",
    "Row 1 has a cell of more than": json.dumps([{"name": "x" * (limits.CELL + 1)}]),
    "Row 2 is longer than": f"name,points\n{',' * (limits.LINE + 1)}",
    "more than 1,000 columns": "name,points," + ",".join(f"c{n}" for n in range(limits.COLUMNS)),
    "nested more than": "[" * 100_000,
    "not valid JSON": json.dumps(RECORDS)[:-20],
    "out of range": f'[{{"name": "a", "points": {"9" * 5_000}}}]',
    "a number or text is out of range": f'[{{"name": "a", "points": 1e{"9" * 30}}}]',
    "not valid utf-8 near": ("name,points\n" + "Zoë,1\n" * 30_000).encode() + b"Jos\xe9,1",
    "Set --score to one of 'name', 'a', 'b'": "name,a,b\nAnn,1,2",
    "Set --player": "a,points\n1,2",
}


@pytest.mark.parametrize("cause", REFUSED)
def test_a_file_that_cannot_be_read_is_refused_with_the_cause(cause):
    with pytest.raises(Refusal, match=cause):
        read(REFUSED[cause])


@pytest.mark.parametrize("limit", ["UNPACKED_BYTES", "WORKBOOK_MEMORY_BYTES"])
def test_a_workbook_is_measured_before_it_is_unpacked(monkeypatch, limit):
    monkeypatch.setattr(limits, limit, 2**20)
    with pytest.raises(Refusal, match="unpacks to more than 1 MiB"):
        read(zipped("xl/sharedStrings.xml", " " * (2**20 + 1)))


def test_columns_that_only_look_like_a_status_or_a_name_are_left_alone():
    assert results("player,state,last,points\nAnn,NM,3,1") == [("Ann", "Ann", 100)]


def test_json_with_a_score_for_each_player():
    assert results('{"ann": 1.5, "bob": 2}') == [("ann", None, 150), ("bob", None, 200)]
