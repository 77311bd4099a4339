"""Backups: Postgres's own dump format, made and read by its own programs."""

import os
import subprocess
import tempfile
from pathlib import Path

from django.db import connection
from django.db.migrations.recorder import MigrationRecorder
from psycopg import pq
from psycopg.conninfo import make_conninfo

from leaderboard_site.servers.daemon import ServerError
from leaderboard_site.servers.postgres import find_program, run


def program(name: str) -> str:
    return find_program(name, str(connection.get_database_version()[0]))


def client(name: str) -> tuple[list[str], dict[str, str]]:
    """The command and environment that connect a program to the site's database. `ps` never shows the password."""
    known = {option.keyword.decode() for option in pq.Conninfo.get_defaults()}
    parameters = connection.get_connection_params()
    parameters = {key: value for key, value in parameters.items() if key in known}
    password = {"PGPASSWORD": parameters.pop("password")} if "password" in parameters else {}
    return [program(name), "--no-password", "--dbname", make_conninfo(**parameters)], {**os.environ, **password}


def dump(target: Path) -> None:
    """The file appears whole or not at all, and only its owner can read it."""
    command, environment = client("pg_dump")
    with tempfile.NamedTemporaryFile(dir=target.parent, prefix=f".{target.name}.") as draft:
        run([*command, "--format=custom", "--file", draft.name], env=environment)
        Path(draft.name).replace(target)


def is_backup(source: Path) -> bool:
    listing = subprocess.run([program("pg_restore"), "--list", source.absolute()], capture_output=True)
    return b" boards_" in listing.stdout


def load(source: Path, finish: str) -> None:
    """Replace the database and run the SQL `finish` in one transaction, so that a damaged file changes nothing."""
    # pg_restore drops only what the backup holds, but tables from later migrations must go too.
    tables = [*connection.introspection.django_table_names(), MigrationRecorder.Migration._meta.db_table]
    drop = f"DROP TABLE IF EXISTS {', '.join(map(connection.ops.quote_name, tables))} CASCADE"
    # A running site takes its locks in another order.
    drop = f"DO $$ BEGIN LOOP BEGIN {drop}; EXIT; EXCEPTION WHEN deadlock_detected THEN END; END LOOP; END $$"
    render = [program("pg_restore"), "--clean", "--if-exists", "--no-owner", "--no-acl", "--file=-"]
    command, environment = client("psql")
    with subprocess.Popen(
        [*command, "--no-psqlrc", "--quiet", "--set=ON_ERROR_STOP=1"],
        env=environment,
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        bufsize=0,
    ) as psql:
        assert psql.stdin
        psql.stdin.write(f"SET client_min_messages = warning; BEGIN; {drop};\n".encode())
        rendered = subprocess.run([*render, source.absolute()], stdout=psql.stdin).returncode == 0
        psql.communicate(f"RESET search_path; {finish}; COMMIT;\n".encode() if rendered else None)
    if psql.returncode or not rendered:
        raise ServerError(f"{source} could not be restored, for the reason above. The database is as it was.")
