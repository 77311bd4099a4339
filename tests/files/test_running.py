"""Downloads, pipes and a browser, against a running site."""

from contextlib import closing
from datetime import UTC, datetime, timedelta
from uuid import uuid4

import psycopg
import pytest

from boards.files import downloads, limits
from boards.models import sql
from tests.files.samples import workbook
from tests.harness.site import wait_for


@pytest.fixture(scope="module")
def owner(site):
    slug = f"files-{uuid4().hex[:8]}"
    with closing(site.client(site.create_key(slug))) as client:
        client.game = slug
        yield client


@pytest.fixture
def stranger(site):
    with site.client() as client:
        yield client


@pytest.fixture
def path(owner):
    path = f"/api/v1/boards/b-{uuid4().hex[:8]}"
    owner.put(path, json={"schedules": ["all-time"]}).raise_for_status()
    owner.post(f"{path}/scores", json={"player": "ann", "score": 5, "country": "DE"}).raise_for_status()
    return path


def test_anyone_downloads_a_public_board_and_only_an_admin_its_history(owner, stranger, path):
    response = stranger.get(f"{path}/export", params={"segment": "country:DE"})
    assert response.headers["content-disposition"].endswith('-all-time-country-de.csv"')
    assert '1,"ann","ann","DE",5,' in response.text
    assert stranger.get(f"{path}/export?format=xlsx").content.startswith(b"PK")
    assert stranger.get(f"{path}/export?format=pdf").status_code == 422
    assert stranger.get(f"{path}/export/history").status_code == 401
    assert owner.get(f"{path}/export/history?format=json").json()["rows"][0]["state"] == "counted"
    owner.put(path, json={"visibility": "private"})
    assert [client.get(f"{path}/export").status_code for client in (stranger, owner)] == [404, 200]


def test_only_an_admin_who_asks_sees_through_a_freeze(owner, stranger, path):
    now, hour = datetime.now(UTC), timedelta(hours=1)
    times = {"starts_at": now - 2 * hour, "freezes_at": now - hour, "ends_at": now + hour}
    owner.put(f"{path}/periods/cup", json={name: at.isoformat() for name, at in times.items()}).raise_for_status()

    def players(route, **query):
        reply = wait_for(
            lambda: (got := owner.get(path + route, params={"format": "json", **query})).is_success and got
        )
        return [row["player"] for row in reply.json()["rows"]]

    for route in ("/export", "/export/history"):
        assert (players(route), players(route, live=True)) == ([], ["ann"])
    assert stranger.get(f"{path}/export?live=true").status_code == 403


def test_strangers_take_turns_and_never_an_organisers(site, owner, stranger, path):
    with psycopg.connect(site.database_url, autocommit=True) as database:
        for slot in range(limits.EXPORTS):
            database.execute("SELECT pg_advisory_lock(%s, %s)", (sql.lock_class(downloads.LANES[False].name), slot))
        busy = stranger.get(f"{path}/export")
        assert (busy.status_code, busy.headers["retry-after"]) == (503, "1")
        assert owner.get(f"{path}/export").status_code == 200
    assert all(stranger.get(f"{path}/export").is_success for _ in range(3 * limits.WAITING_EXPORTS))


def test_the_commands_work_in_a_pipe(site, owner, path):
    exported = site.manage("export_standings", path.rpartition("/")[2], "--format", "xlsx", text=False).stdout
    copy = f"copy-{uuid4().hex[:8]}"
    site.manage("import_scores", copy, "-", "--preset", "golf", input=exported, text=False)
    assert [row["player"] for row in owner.get(f"/api/v1/boards/{copy}/top").json()["rows"]] == ["ann"]


def test_a_workbook_goes_in_and_comes_out_through_the_browser(site, owner, page):
    page.goto(f"{site.url}/manage/games/{owner.game}/imports/")
    page.get_by_label("Username").fill("admin")
    page.get_by_label("Password").fill(site.admin_password)
    page.keyboard.press("Enter")
    book = workbook([["Medals"], ["Team", "Gold", "Silver", "Total"], ["Norway", 2, 0, 2], ["Kenya", 1, 5, 6]])
    name = f"medals-{uuid4().hex[:8]}.xlsx"
    page.set_input_files("[name=file]", {"name": name, "mimeType": "application/octet-stream", "buffer": book})
    page.select_option("[name=board]", "new:points-league")
    page.get_by_role("button", name="Upload and preview").click()
    page.get_by_label("Score", exact=True).select_option(label="Gold")
    page.get_by_role("button", name="Check again").click()
    page.get_by_role("cell", name="Gold").wait_for()
    page.get_by_role("button", name="Import 2 results").click()
    page.get_by_text("Imported", exact=True).wait_for()
    page.get_by_role("link", name="See the standings").click()
    with page.expect_download() as download:
        page.get_by_role("link", name="CSV").click()
    assert download.value.path().read_text("utf-8-sig").splitlines()[1].startswith('1,"Norway","Norway",,2,')
