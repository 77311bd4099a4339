import re
from pathlib import Path

import pytest

from tests.harness.site import ROOT, RunningSite


@pytest.fixture
def stopped(tmp_path):
    return RunningSite(tmp_path)


@pytest.mark.parametrize(
    ("name", "value", "allowed"),
    [
        ("DATABASE_URL", "mysql://me:hunter2@localhost/scores", "postgresql://"),
        ("DATABASE_URL", "hunter2", "postgresql://"),
        ("REDIS_URL", "localhost:6379", "redis://"),
        ("REDIS_CLUSTER", "maybe", "true or false"),
        ("REDIS_CLUSTER", "true", "needs REDIS_URL"),
        ("REDIS_CLUSTER_NODES", "redis-1", "host:6379"),
        ("LEADERBOARD_KAFKA_OPTIONS", "hunter2", "name=value"),
        ("LEADERBOARD_PUBLIC_URL", "https://example.com/scores", "no path"),
        ("LEADERBOARD_ALLOWED_HOSTS", "example.com:8000", "without scheme or port"),
        ("LEADERBOARD_TRUSTED_PROXIES", "nginx", "addresses"),
        ("LEADERBOARD_EVENT_DAYS", "0", "from 1 to"),
        ("LEADERBOARD_SECRET_KEY", "hunter2", "at least 50"),
    ],
)
def test_a_bad_value_stops_the_start_and_says_what_is_allowed(stopped, name, value, allowed):
    result = stopped.manage("up", *stopped.args, env={name: value}, check=False, timeout=60)
    (line,) = result.stderr.splitlines()
    assert result.returncode == 1
    assert name in line
    assert allowed in line
    assert "hunter2" not in line


def test_reading_the_settings_starts_nothing_and_keeps_the_secret_private(stopped):
    stopped.manage("diffsettings")
    assert [file.name for file in stopped.data_dir.iterdir()] == ["secret_key"]
    assert stopped.data_dir.stat().st_mode & 0o777 == 0o700
    assert (stopped.data_dir / "secret_key").stat().st_mode & 0o777 == 0o600


def test_the_deploy_check_is_clean_with_https(site):
    https = {"LEADERBOARD_PUBLIC_URL": "https://scores.example.com"}
    assert "no issues" in site.manage("check", "--deploy", "--fail-level", "WARNING", env=https).stdout


def test_the_docs_list_every_setting():
    def names(path):
        return set(re.findall(r"[\"`]((?:LEADERBOARD|REDIS|DATABASE)_[A-Z_]+)[\"`]", Path(ROOT, path).read_text()))

    assert names("leaderboard_site/settings.py") == names("docs/settings.md")
