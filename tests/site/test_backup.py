from types import SimpleNamespace

import pytest
from redis import Redis

from tests.harness.site import RunningSite, wait_for
from tests.site.scores import Scores


@pytest.fixture(scope="module")
def backed_up(tmp_path_factory):
    """A running site whose backup holds Ada."""
    directory = tmp_path_factory.mktemp("backup")
    with RunningSite(directory, workers=1) as site:
        scores = Scores(site, "backed-up")
        scores.post("ada", 5).raise_for_status()
        site.manage("backup", directory / "scores.backup")
        yield SimpleNamespace(site=site, scores=scores, file=directory / "scores.backup")


def test_the_file_alone_brings_a_site_back(backed_up, tmp_path):
    other = RunningSite(tmp_path, workers=1)
    other.manage("restore", backed_up.file)
    with other:
        scores = Scores(other, "backed-up", backed_up.scores.key)
        scores.post("grace", 4).raise_for_status()
        scores.wait_for(["ada", "grace"])
        assert "Password:" not in other.output


def test_a_running_site_keeps_its_name_in_redis_through_another_sites_backup(backed_up, tmp_path):
    with RunningSite(tmp_path, workers=1) as other:
        other.manage("restore", backed_up.file, "--replace")
        wait_for(lambda: other.client().get("/api/v1/boards/backed-up/top").is_success)
        other.manage("verify")
        with Redis.from_url(other.redis_url) as redis:
            assert len({key.split(b":")[1] for key in redis.keys("lb:*")}) == 1


def test_restoring_takes_back_what_redis_already_shows(backed_up):
    backed_up.scores.post("later", 9).raise_for_status()
    backed_up.site.manage("restore", backed_up.file, "--replace")
    backed_up.scores.wait_for(["ada"])


def test_a_damaged_backup_changes_nothing(backed_up, tmp_path):
    (tmp_path / "cut").write_bytes(backed_up.file.read_bytes()[:-200])
    key = backed_up.site.create_key("made-after-the-backup")
    result = backed_up.site.manage("restore", tmp_path / "cut", "--replace", check=False)
    assert "The database is as it was" in result.stderr
    assert backed_up.site.client(key).put("/api/v1/boards/still-here", json={}).is_success


def test_another_kind_of_file_is_refused(backed_up):
    assert "not made by" in backed_up.site.manage("restore", __file__, "--replace", check=False).stderr


@pytest.mark.parametrize("command", ["backup", "restore"])
def test_nothing_is_replaced_unless_asked(backed_up, command):
    assert "--replace" in backed_up.site.manage(command, backed_up.file, check=False).stderr


def test_only_its_owner_can_read_a_backup(backed_up):
    assert backed_up.file.stat().st_mode & 0o777 == 0o600
