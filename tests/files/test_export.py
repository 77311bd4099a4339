"""export_standings, and what an export may show."""

import csv
import json
from datetime import timedelta
from io import BytesIO, StringIO

import openpyxl
import pytest
from django.core.management import CommandError, call_command
from django.db import connection

from boards.files import exports, limits
from boards.standings import everything

HOUR = timedelta(hours=1)
NAMES = ["=1+1", "@x", "-2", "'=quoted", 'Zoë "Z", Jr.', "a;=b", "007", "DNF", "Total"]


@pytest.fixture
def export(capsysbinary):
    def run(board, *options):
        capsysbinary.readouterr()
        call_command("export_standings", board.slug, *options)
        return capsysbinary.readouterr().out

    return run


def records(content):
    return list(csv.DictReader(StringIO(content.decode("utf-8-sig"))))


def essence(board):
    return [(row.rank, row.player, row.name, row.country, row.score, row.tiebreakers) for row in board.rows()]


@pytest.mark.parametrize("history", [(), ("--history",)])
@pytest.mark.parametrize("format", exports.WRITERS)
def test_an_export_imports_again_to_the_same_names_scores_and_order(game, export, load, format, history):
    rules = {"columns": [{"name": "Name"}, {"name": "Name", "kind": "duration", "places": 3}], "keep": "sum"}
    board, copy = game.board(**rules), type(game)().board(**rules)
    for n, name in enumerate(NAMES):
        board.post(
            f"={n}.0" if n % 2 else f"{9 - n}.0", 2**63 - 2 - n // 3, tiebreakers=["1:29.179"], name=name, bonus=1
        )
    board.void(board.post("cheat", 5, tiebreakers=[1]))
    load(copy, export(board, "--format", format, *history))
    assert essence(copy) == essence(board) and len(essence(copy)) == len(NAMES)


def test_csv_is_safe_and_exact(board, export):
    board.post("a", 2**63 - 1, name="=1+1", country="DE")
    board.post("b", -5, name="@x")
    content = export(board)
    assert content.startswith(b"\xef\xbb\xbf") and content.endswith(b"\r\n")
    rows = [(row["Name"], row["Country"], row["Score"]) for row in records(content)]
    assert rows == [("'=1+1", "DE", "9223372036854775807"), ("'@x", "", "-5")]


def test_a_workbook_has_text_numbers_and_times_but_no_formula(game, export):
    board = game.board(columns=[{}, {"kind": "duration"}])
    board.post("a", 2**63 - 1, tiebreakers=["25:30"], name="=1+1")
    board.post("b", 5, tiebreakers=[1], name="b")
    sheet = openpyxl.load_workbook(BytesIO(export(board, "--format", "xlsx"))).active
    assert (sheet["C2"].value, sheet["C2"].data_type) == ("=1+1", "s")
    assert [sheet[cell].value for cell in ("E2", "E3", "F2")] == ["9223372036854775807", 5, timedelta(seconds=1530)]


def test_too_many_rows_for_a_workbook_are_refused(board, export, monkeypatch):
    monkeypatch.setattr(limits, "SHEET_ROWS", 2)
    board.post_all([board.result(player, 1) for player in "ab"])
    with pytest.raises(CommandError, match="use csv"):
        export(board, "--format", "xlsx")


def test_ranks_run_on_across_batches_in_a_final_period_and_a_segment(game, export, monkeypatch, clock):
    monkeypatch.setattr(everything, "BATCH", 2)
    board = game.board(ties="shared", schedules=[])
    board.contest(starts_at=-HOUR, ends_at=HOUR)
    board.entrants({"p2": False})
    scores = [9, 7, 7, 7, 7, 7, 3, 3, 1]
    board.post_all([board.result(f"p{n}", score, country="DE" if n % 3 else "FR") for n, score in enumerate(scores)])
    clock.shift(2 * HOUR)
    game.work()
    game.erase("p1")
    game.put("p4", banned=True)
    assert board.is_final()
    for segment in ("", "country:DE"):
        rows = json.loads(export(board, "--format", "json", "--segment", segment))["rows"]
        shown = [(row.rank, row.player, row.name) for row in board.rows("cup", segment)]
        assert [(row["rank"], row["player"], row["name"]) for row in rows] == shown
        assert sum(row["player"] is None for row in rows) == 2


@pytest.mark.parametrize("history", [(), ("--history",)])
def test_a_freeze_holds_unless_live_is_asked_for(board, export, clock, history):
    board.contest(starts_at=-HOUR, freezes_at=HOUR, ends_at=3 * HOUR)
    board.post("early", 1)
    clock.shift(2 * HOUR)
    board.post("late", 2)
    assert [row["Player"] for row in records(export(board, *history))] == ["early"]
    assert len(records(export(board, "--live", *history))) == 2


def test_only_attributes_that_are_segments_are_exported(game, export):
    board = game.board(segments=["gender"])
    board.post("a", 1, attributes={"gender": "F", "school": "Hidden High"})
    assert records(export(board))[0]["gender"] == "F"
    assert b"Hidden" not in export(board) + export(board, "--format", "json")


def test_an_export_shows_one_moment_and_holds_no_transaction(board, monkeypatch):
    monkeypatch.setattr(everything, "BATCH", 1)
    board.post_all([board.result(player, score) for player, score in (("a", 3), ("b", 2), ("c", 1))])
    pieces = exports.write(exports.standings(board.view()), "csv")
    start = next(pieces) + next(pieces) + next(pieces)
    assert not connection.in_atomic_block
    board.post("c", 9, name="Renamed")
    rows = records(start + b"".join(pieces))
    assert [(row["Name"], row["Score"]) for row in rows] == [("a", "3"), ("b", "2"), ("c", "1")]


@pytest.mark.parametrize("history", [(), ("--history",)])
def test_an_empty_board_gives_an_empty_table(board, export, history):
    assert json.loads(export(board, "--format", "json", *history))["rows"] == []
    assert export(board, *history).count(b"\n") == 1
