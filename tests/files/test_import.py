"""import_scores and undo_import, on real servers."""

import re
from datetime import timedelta

import pytest
from django.core.management import CommandError, call_command

from boards.files import jobs as steps
from boards.files import limits
from boards.ledger import imports as voiding
from boards.models import Job, Player, Submission
from boards.models.imports import Import, ImportPart
from boards.standings import catalog
from tests.core.driver import run_jobs

RACE = "Bib,Name,Score\n1,Ann,30\n2,Bob,20\n3,Cy,10\n"
HOUR = timedelta(hours=1)


@pytest.fixture
def small_chunks(monkeypatch):
    monkeypatch.setattr(limits, "CHUNK", 2)
    monkeypatch.setattr(voiding, "CHUNK", 2)


def latest():
    return Import.objects.latest("id").id


def undo(board, number, *options):
    call_command("undo_import", board.slug, str(number), *options)


def test_a_file_is_ranked_in_row_order_with_countries_and_segments(game, board, load):
    file = "id,name,nat,sex,score\nz,Ann Lee,GER,F,5\na,Ann Lee,Narnia,F,5\nm,Bo,SWE,M,DNF\nk,Kim,,M,9\n"
    said = load(board, file, "--attribute", "gender=sex")
    assert board.table() == [(1, "k", 9), (2, "z", 5), (3, "a", 5)]
    assert [row.country for row in board.rows(segment="gender:F")] == ["DE", None]
    assert "'Narnia' (1 row)" in said and "1 DNF" in said
    assert not game.faults() and not ImportPart.objects.exists()


def test_a_dry_run_shows_the_top_among_those_already_there_and_writes_nothing(game, load):
    board = game.board(keep="sum", ties="shared")
    board.post("3", 20)
    board.post("old", 25)
    said = load(board, RACE, "--dry-run")
    assert re.findall(r"^  (\d) +(\w+) +(\d+)$", said, re.M) == [
        ("1", "Ann", "30"), ("1", "Cy", "30"), ("3", "old", "25"), ("4", "Bob", "20"),
    ]  # fmt: skip
    assert re.search(r"Periods: all-time \(3 rows\), \d{4}-W\d\d \(3 rows\)", said)
    assert (Submission.objects.count(), Player.objects.count(), Import.objects.count()) == (2, 2, 0)


def test_a_bad_last_row_stops_everything_unless_it_is_skipped(board, load, small_chunks):
    with pytest.raises(CommandError, match="--skip-bad-rows"):
        load(board, RACE + "4,Di,lots")
    assert "Row 5, column Score: 'lots'" in load.out.getvalue()
    assert not Player.objects.exists() and not Import.objects.exists()
    load(board, RACE + "4,Di,lots", "--skip-bad-rows")
    assert len(board.table()) == 3


def test_the_same_results_twice_change_nothing_on_a_sum_board(game, load):
    board = game.board(keep="sum")
    load(board, RACE + "1,Ann,30")
    assert "Nothing changed" in load(board, (RACE + "1,Ann,30").replace(",", ";").encode("utf-16"), name="copy.csv")
    assert "Nothing changed" in load(board, RACE + "1,Ann,30", "--period", "all-time")
    assert board.scores() == {"1": 60, "2": 20, "3": 10}
    assert "set --replace" in load(board, "Bib,Score\n2,20")
    assert board.scores()["2"] == 40


@pytest.mark.parametrize("resumer", ["command", "worker"])
def test_an_interrupted_import_resumes(game, load, small_chunks, monkeypatch, resumer):
    board, store = game.board(keep="sum"), steps.jobs.checkpoint

    def interrupt(job):
        store(job)
        if job.data.get("part") == 2:
            raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(steps.jobs, "checkpoint", interrupt)
        load(board, RACE + "1,Ann,5\n5,Eve,1")
    assert board.scores() == {"1": 30, "2": 20}
    load(board, RACE + "1,Ann,5\n5,Eve,1") if resumer == "command" else run_jobs()
    assert board.scores() == {"1": 35, "2": 20, "3": 10, "5": 1}
    assert not game.faults() and Import.objects.get().state == "done"


def test_undo_takes_back_only_the_import_and_frees_its_bibs(game, load, small_chunks):
    board = game.board(keep="sum")
    board.post("1", 7)
    load(board, RACE)
    board.post("late", 1)
    undo(board, number := latest())
    assert board.scores() == {"1": 7, "late": 1}
    with pytest.raises(CommandError, match="already undone"):
        undo(board, number)
    load(board, RACE.replace("Cy", "Di"))
    assert board.scores()["1"] == 37 and not game.faults()


@pytest.mark.parametrize("keep", ["best", "sum", "latest"])
def test_a_corrected_file_replaces_the_first_and_can_be_undone(game, load, small_chunks, keep):
    board = game.board(keep=keep)
    load(board, RACE + "6,Fay,4\n7,Gus,3")
    before, corrected = board.table(), "Bib,Name,Score\n4,Di,20\n2,Bob,20\n1,Ann,15\n6,Faye,4\n7,Gus,3"
    said = load(board, corrected, "--replace", latest(), "--dry-run")
    assert "2 changed, 1 added, 1 removed, 2 the same" in said
    assert re.search(r"Ann +30 +15", said) and re.search(r"Cy +10 +-", said) and re.search(r"\n  1 +Di +20", said)
    load(board, corrected, "--replace", latest())
    assert board.table() == [(1, "4", 20), (2, "2", 20), (3, "1", 15), (4, "6", 4), (5, "7", 3)]
    assert not game.faults()
    undo(board, latest())
    assert board.table() == before and not game.faults()


def test_a_correction_gets_the_attempts_of_the_rows_that_it_replaces(game, load, small_chunks):
    board = game.board(schedules=[])
    board.contest(starts_at=-HOUR, ends_at=HOUR, attempts=1)
    load(board, RACE)
    load(board, "Bib,Score\n3,1\n2,2\n1,3", "--replace", latest())
    assert board.scores() == {"1": 3, "2": 2, "3": 1}


def test_rows_that_the_board_refuses_are_reported(game, load):
    board = game.board(keep="sum")
    with pytest.raises(CommandError, match="refused 1 row"):
        load(board, f"id,score\na,{2**63 - 1}\na,1")
    assert re.search("Row 3: .*64 bits", load.out.getvalue())


def test_a_reused_bib_stops_the_import_until_it_is_settled(board, load):
    load(board, RACE)
    june = 'Bib,Name,Score\n1,"ANN",1\n3,Di,40'
    with pytest.raises(CommandError, match=r"knows 1 id .* '3' is 'Cy', and here 'Di'.*--id-prefix.*--same-people"):
        load(board, june)
    load(board, june, "--id-prefix", "june-")
    assert {row.player: row.name for row in board.rows()}.items() >= {"3": "Cy", "june-3": "Di"}.items()
    load(board, june, "--same-people")
    assert {row.player: row.name for row in board.rows()}["3"] == "Di"


def test_repeats_within_a_file(board, load):
    assert "namesakes become one player" in load(board, "name,score\nAnn,1\nAnn,2", "--dry-run")
    with pytest.raises(CommandError, match="'3' is 'Cy' and 'Di'"):
        load(board, RACE + "3,Di,1")


def test_addresses_become_stable_opaque_ids(game, load):
    board = game.board(keep="sum")
    said = load(board, "E-mail,Score\nann@example.com,1\nbob@example.com,5")
    load(board, "E-mail,Score\nAnn@Example.com,9", "--name", "E-mail")
    assert "opaque" in said and sorted(board.scores().values()) == [5, 10]
    assert "example" not in str(list(Player.objects.values())).lower()


def test_lifetime_scores_can_go_to_all_time_alone(game, load):
    board = game.board()
    load(board, RACE, "--period", "all-time")
    assert (len(board.table("all-time")), board.table("weekly")) == (3, [])


def test_dates_pick_the_periods_and_settle_ties(game, load, clock):
    board = game.board()
    said = load(board, "id,score,date\na,5,2026-06-02\nb,5,2026-05-20")
    assert "2026-W23 (1 row)" in said and "2026-W21 (1 row)" in said
    assert (board.table("all-time"), board.scores("2026-W21")) == ([(1, "b", 5), (2, "a", 5)], {"b": 5})
    with pytest.raises(CommandError):
        load(board, "id,score,date\na,5,2026-06-04")
    assert "in the future" in load.out.getvalue()


def test_dates_may_not_open_periods_without_end(game, load, monkeypatch):
    monkeypatch.setattr(limits, "PERIODS", 2)
    with pytest.raises(CommandError, match="more than 2 periods"):
        load(game.board(), "id,score,date\na,5,2020-06-02\nb,5,2021-05-20")


def test_a_race_goes_to_a_contest_that_has_ended_and_a_final_one_must_be_reopened(game, board, load, clock):
    board.contest(starts_at=-3 * HOUR, ends_at=-HOUR)
    load(board, RACE, "--period", "cup")
    clock.shift(HOUR)
    game.work()
    assert board.is_final() and len(board.table("cup")) == 3 and not board.table("all-time")
    with pytest.raises(CommandError, match="--reopen"):
        load(board, "Bib,Score\n1,3", "--replace", latest())
    load(board, "Bib,Score\n1,3", "--replace", latest(), "--reopen")
    clock.shift(HOUR)
    game.work()
    assert board.is_final() and board.scores("cup") == {"1": 3}
    undo(board, latest(), "--reopen")
    game.work()
    assert len(board.table("cup")) == 3 and not game.faults()


def test_a_freeze_hides_a_file_without_dates(board, load):
    board.contest(starts_at=-3 * HOUR, freezes_at=-2 * HOUR, ends_at=-HOUR)
    load(board, RACE, "--period", "cup")
    assert (board.table("cup"), len(board.table("cup", live=True))) == ([], 3)


def test_a_player_who_is_no_entrant_is_a_bad_row(board, load):
    board.contest(starts_at=-HOUR, ends_at=HOUR, entrants_only=True)
    board.entrants({"1": True, "2": True})
    with pytest.raises(CommandError, match="1 row cannot"):
        load(board, RACE, "--period", "cup")
    assert re.search("Row 4, column Bib: .* entrant list", load.out.getvalue())


def test_where_takes_one_season_with_its_tiebreakers(game, load):
    board = game.board(columns=[{"name": "Points"}, {"name": "Goal difference"}])
    load(board, "season,team,points,goal_difference\n1992,A,7,-4\n1992,B,7,2\n1993,C,9,0", "--where", "season=1992")
    assert board.table() == [(1, "B", 7), (2, "A", 7)]


def test_a_preset_makes_the_board_with_the_places_and_segments_of_the_file(game, load):
    file = "name,gender,points\nAnn,F,1.25\nBo,M,3"
    with pytest.raises(CommandError, match="--preset"):
        load("fresh", file)
    load("fresh", file, "--preset", "golf", "--game", game.slug, "--dry-run")
    with pytest.raises(CommandError, match="1 row cannot"):
        load("fresh", file + "\nCy,M,99e999999", "--preset", "golf", "--game", game.slug)
    assert not game.spec.boards
    load("fresh", file, "--preset", "golf", "--game", game.slug)
    rules = catalog.refresh().boards["fresh"].rules
    assert (rules.columns[0].places, rules.columns[0].order, rules.segments) == (2, "asc", ("country", "gender"))
    assert sorted(Submission.objects.values_list("score", flat=True)) == [125, 300]
    assert not Job.objects.filter(finished_at=None).exists()


@pytest.mark.parametrize("options", [(), ("--player", "player"), ("--same-people",)])
def test_a_column_of_ids_names_new_players_and_renames_nobody(game, board, load, options):
    game.put("p1", name="Ann")
    load(board, "player,score\np1,2\nBo Ek,1", *options)
    assert list(Player.objects.order_by("id").values_list("name", flat=True)) == ["Ann", "Bo Ek"]
