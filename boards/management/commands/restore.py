from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandError, call_command
from django.db import connection
from psycopg import sql

from boards.models.loading import site_name
from leaderboard_site.servers import dumps


class Command(BaseCommand):
    help = "Put the site back as it was in a backup. Redis is rebuilt from it."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path)
        parser.add_argument("--replace", action="store_true", help="Discard what the database holds now.")

    def handle(self, *, file: Path, replace: bool, **options: Any) -> None:
        if not file.is_file():
            raise CommandError(f"There is no file {file}.")
        if not dumps.is_backup(file):
            raise CommandError(f"{file} was not made by `backup`, or was made with a later Postgres than this one.")
        tables = connection.introspection.table_names()
        if tables and not replace:
            raise CommandError("The database is not empty. Pass --replace to discard what it holds.")
        # Running processes hold this site's name, which starts its Redis keys, so it outlasts another site's backup.
        keep_name = sql.SQL("UPDATE boards_site SET name = {}")
        dumps.load(file, keep_name.format(site_name()).as_string() if "boards_site" in tables else "")
        call_command("migrate", interactive=False, verbosity=0)
        with connection.cursor() as cursor:
            cursor.execute("ANALYZE")  # A dump holds no statistics, and without them the first queries crawl.
        self.stdout.write(f"Restored {file}.")
