"""The console's upload, through Django's test client."""

import re

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from boards.files import limits
from boards.ledger import jobs
from boards.models import Job
from boards.models.imports import Import, ImportPart
from boards.models.members import Role
from tests.console.desk import Desk, text, url
from tests.core.driver import Game, run_jobs

RACE = "Bib,Name,Score,Laps\n1,Ann <b>,30,1\n2,Bob,20,2\n"


def work():
    for job in jobs.unfinished().exclude(kind="import_expiry"):
        jobs.advance(job.id, 60)


class Uploader(Desk):
    def upload(self, game, board, content=RACE, **more):
        file = SimpleUploadedFile("May race.csv", content.encode())
        response = self.post(url("imports", game), {"file": file, "board": getattr(board, "slug", board), **more})
        work()
        return response.url if response.status_code == 302 else text(response)

    def choose(self, address, **changes):
        assert self.fill(address, changes).status_code == 302
        work()
        return self.read(address)

    def confirmation(self, address):
        return {"import": re.search(r'name="import" value="(\d+)"', self.read(address))[1]}

    def confirm(self, address, **changes):
        return self.choose(address, **self.confirmation(address), **changes)


@pytest.fixture
def admin(game):
    return Uploader(game, Role.ADMIN)


def test_preview_change_a_column_import_and_undo(game, board, admin):
    address = admin.upload(game, board)
    assert b"Ann &lt;b&gt;" in admin.get(address).content and not board.table()
    assert re.search(r"(?s)top of all-time.*Bob.*Ann", admin.choose(address, score_0="#4"))
    assert "Imported" in admin.confirm(address)
    assert board.scores() == {"2": 2, "1": 1}
    assert "on the board already" in admin.choose(admin.upload(game, board), score_0="#4")
    admin.submit(f"{address}undo/")
    work()
    assert not board.table() and "Undone" in admin.read(url("imports", game))


def test_no_name_outlives_an_import_or_an_unused_upload(game, board, admin):
    admin.confirm(admin.upload(game, board))
    assert not jobs.unfinished().exists()
    admin.upload(game, board)
    assert Job.objects.filter(kind="import_expiry", finished_at=None).count() == 1
    run_jobs()
    assert not ImportPart.objects.exists() and Import.objects.count() == 1
    assert "Ann" not in str([*Import.objects.values(), *Job.objects.values()])


def test_only_what_was_previewed_is_imported(game, board, admin):
    address = admin.upload(game, board)
    stale = admin.confirmation(address)
    assert "Nothing is imported yet" in admin.confirm(address, score_0="#4")
    assert "checked again since" in text(admin.fill(address, stale))
    assert not board.table()


def test_two_previews_of_one_file_import_it_once(game, admin):
    board = game.board(keep="sum")
    first, second = admin.upload(game, board), admin.upload(game, board)
    confirmation = admin.confirmation(second)
    admin.confirm(first)
    assert "already on the board" in text(admin.fill(second, confirmation))
    assert board.scores()["1"] == 30


def test_a_problem_names_the_field_that_settles_it(game, board, admin):
    address = admin.upload(game, board, RACE + "3,Cy,lots,1")
    page = admin.read(address)
    assert "“Skip bad rows”" in page and "'lots'" in page and 'name="import"' not in page
    job = Import.objects.get().job_id
    assert "cannot be read" in text(admin.fill(address, {"import": job})) and not board.table()
    admin.choose(address, skip_bad_rows=True)
    admin.confirm(address)
    assert len(board.table()) == 2


def test_a_correction_is_previewed(game, board, admin):
    admin.confirm(admin.upload(game, board))
    address = admin.upload(game, board, "Bib,Name,Score\n2,Bob,25")
    assert "1 changed, 0 added, 1 removed" in admin.choose(address, replace=Import.objects.earliest("id").id)
    admin.confirm(address)
    assert board.scores() == {"2": 25}


def test_a_preset_makes_the_board_only_on_confirming(game, admin):
    address = admin.upload(game, "new:high-score")
    admin.choose(address, score_1="#4")
    assert not game.spec.boards
    admin.confirm(address)
    [board] = game.spec.boards.values()
    assert (board.slug, [column.name for column in board.rules.columns]) == ("may-race", ["Score", "Laps"])


def test_an_unreadable_upload_can_be_discarded(game, board, admin):
    address = admin.upload(game, board, '[{"a":')
    assert "not valid JSON" in admin.choose(address, encoding="utf-8")
    admin.post(f"{address}discard/")
    assert not Import.objects.exists() and not ImportPart.objects.exists()


def test_another_games_board_and_import_are_out_of_reach(game, board, admin):
    other = Game()
    stranger, address = Uploader(other, Role.ADMIN), admin.upload(game, board)
    assert "another game" in stranger.upload(other, "new:golf", slug=board.slug)
    assert "valid choice" in stranger.upload(other, board)
    assert stranger.get(address.replace(game.slug, other.slug)).status_code == 404


def test_waiting_uploads_are_limited(game, board, admin, monkeypatch):
    monkeypatch.setattr(limits, "DRAFTS", 1)
    admin.upload(game, board)
    assert "discard one first" in admin.upload(game, board)
