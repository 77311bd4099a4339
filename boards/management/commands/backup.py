from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandError

from leaderboard_site.servers import dumps


class Command(BaseCommand):
    help = "Write the whole site to one file, as of one instant. The site may keep running."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path)
        parser.add_argument("--replace", action="store_true", help="Replace the file if it exists.")

    def handle(self, *, file: Path, replace: bool, **options: Any) -> None:
        if file.exists() and not file.is_file():
            raise CommandError(f"{file} is not an ordinary file. Name one, such as scores.backup.")
        if file.exists() and not replace:
            raise CommandError(f"{file} exists. Choose another name, or pass --replace.")
        try:
            dumps.dump(file)
        except OSError as error:
            raise CommandError(f"Cannot write {file}: {error.strerror}.") from None
        self.stdout.write(f"Wrote {file} ({file.stat().st_size:,} bytes).")
