import os
import signal
from contextlib import ExitStack

import psycopg
import pytest
from redis import Redis as Client

from leaderboard_site.datadir import DataDir
from leaderboard_site.servers.daemon import ServerError
from leaderboard_site.servers.postgres import Postgres
from leaderboard_site.servers.private import PrivateServers
from leaderboard_site.servers.redis import Redis
from tests.harness.site import wait_for


def query(data, sql):
    with psycopg.connect(data.database_url, autocommit=True) as connection:
        cursor = connection.execute(sql)
        return cursor.fetchone() if cursor.description else None


@pytest.mark.parametrize("name", ["a b,'c%41#é", "long" * 40], ids=["odd", "long"])
def test_any_directory_will_do_even_under_a_closed_one(tmp_path, name):
    tmp_path.chmod(0o700)
    data = DataDir(tmp_path / name)
    with PrivateServers(data, [Postgres(data, durable=False), Redis(data)]).in_use():
        assert query(data, "SELECT 'é' > 'z'") == (True,)
        assert Client.from_url(data.redis_url).ping()


def test_they_are_durable_and_on_no_port(site):
    data = DataDir(site.data_dir)
    for name, value in {"fsync": "on", "synchronous_commit": "on", "listen_addresses": ""}.items():
        assert query(data, f"SHOW {name}") == (value,)
    assert Client.from_url(data.redis_url).info()["tcp_port"] == 0
    for name in ("redis.sock", "postgres/.s.PGSQL.5432"):
        assert (data.path / name).stat().st_mode & 0o777 == 0o700


def test_the_last_to_leave_stops_them(tmp_path):
    data = DataDir(tmp_path)
    redis = Redis(data)
    with ExitStack() as first:
        first.enter_context(PrivateServers(data, [redis]).in_use())
        with PrivateServers(data, [Redis(data)]).in_use():
            first.close()
            assert redis.answers()
    assert not redis.is_running()


def test_postgres_comes_back_while_its_old_pid_is_still_taken(tmp_path):
    data = DataDir(tmp_path)
    first = Postgres(data, durable=False)
    with PrivateServers(data, [first]).in_use():
        query(data, "CREATE TABLE kept AS SELECT 7")
        os.kill(first.pid, signal.SIGKILL)  # Nobody reaps it, so it stays as a zombie.
        second = Postgres(data, durable=False)
        wait_for(lambda: not second.is_running())
        with PrivateServers(data, [second]).in_use():
            assert query(data, "TABLE kept") == (7,)


def test_a_server_that_cannot_start_says_why(tmp_path):
    data = DataDir(tmp_path)
    (tmp_path / "redis.sock").mkdir()
    with pytest.raises(ServerError, match=r"(?i)unix socket"), PrivateServers(data, [Redis(data)]).in_use():
        pass
