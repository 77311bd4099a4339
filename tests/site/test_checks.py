import pytest
from redis import Redis

from boards import checks

GOOD_POSTGRES = {"server_version_num": "150000", "server_encoding": "UTF8", "fsync": "on", "synchronous_commit": "on"}


def ids(messages):
    return [message.id for message in messages]


def test_eviction_is_reported_with_its_fix(servers, settings):
    assert checks.check_redis() == []
    with Redis.from_url(settings.REDIS_URL) as redis:
        redis.config_set("maxmemory-policy", "volatile-lru")
        try:
            (warning,) = checks.check_redis()
        finally:
            redis.config_set("maxmemory-policy", "noeviction")
    assert "maxmemory-policy noeviction" in warning.hint


def test_a_single_redis_that_is_called_a_cluster_is_refused(servers, settings):
    settings.REDIS_CLUSTER = True
    (error,) = checks.check_redis()
    assert error.is_serious() and "REDIS_CLUSTER=false" in error.hint


def test_an_absent_redis_does_not_stop_the_start(settings, tmp_path):
    settings.REDIS_URL = f"unix://{tmp_path}/none"
    (warning,) = checks.check_redis()
    assert not warning.is_serious()


def test_a_postgres_that_can_lose_commits_is_reported(db):
    (warning,) = checks.check_postgres()  # The tests' own server runs without fsync.
    assert "fsync = on" in warning.hint


@pytest.mark.parametrize(
    ("change", "expected"),
    [({}, []), ({"server_version_num": "140012"}, ["boards.E002"]), ({"server_encoding": "LATIN1"}, ["boards.E003"])],
)
def test_postgres_is_judged(change, expected):
    assert ids(checks.judge_postgres(GOOD_POSTGRES | change)) == expected


@pytest.mark.parametrize(
    ("info", "expected"),
    [
        ({"redis_version": "6.2.14"}, ["boards.E004"]),
        ({"redis_version": "10.0.0"}, []),
        ({"redis_version": "7.2.4", "server_mode": "cluster"}, ["boards.E005"]),
    ],
)
def test_redis_is_judged(info, expected):
    assert ids(checks.judge_redis(info, "REDIS_URL")) == expected
