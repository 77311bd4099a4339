import shutil
import sys
from argparse import ArgumentParser, ArgumentTypeError
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import Any, get_args

from django.core.management import CommandError

from boards.files import imports
from boards.files.check import checked
from boards.files.choices import Choices, DateOrder, Mark
from boards.files.printing import report_lines
from boards.files.report import counted
from boards.files.target import find_target
from boards.management import base
from boards.management.progress import follow, progress_bar
from boards.models.imports import Import
from boards.rules.presets import PRESETS


def pair(text: str) -> tuple[str, str]:
    name, sign, value = text.partition("=")
    if not sign:
        raise ArgumentTypeError(f"'{text}' has no '='")
    return name, value


class Command(base.Command):
    help = "Load results from a CSV, TSV, XLSX, JSON or JSON Lines file. A bad row stops it before anything is written."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("board")
        parser.add_argument("file", help="A path, or - for standard input.")
        parser.add_argument("--dry-run", action="store_true", help="Show the preview and change nothing.")

        add = parser.add_argument_group(
            "columns", "A heading, or a number such as '#3'. Those left out are guessed; '' means none."
        ).add_argument
        add("--player", metavar="COL", help="The player's id.")
        add("--score", metavar="COL", action="append", dest="scores", help="The score, then each tiebreaker.")
        add("--name", metavar="COL", action="append", dest="names", help="Several are joined.")
        add("--country", metavar="COL")
        add("--at", metavar="COL", help="When the result happened.")
        add("--attribute", metavar="NAME=COL", action="append", type=pair, dest="attributes", help="Adds a segment.")

        add = parser.add_argument_group("reading").add_argument
        add("--where", metavar="COL=VALUE", action="append", type=pair, help="Take only these rows.")
        add("--sheet", help="The workbook's sheet.")
        add("--encoding", help="Such as cp1252.")
        add("--decimal", choices=get_args(Mark.__value__), help="The decimal mark, for values like 1,234.")
        add("--date-order", choices=get_args(DateOrder.__value__), help="For dates like 03/04/2026.")
        add("--skip-bad-rows", action="store_true", help="Import the rows that can be read.")

        add = parser.add_argument_group("writing").add_argument
        add("--period", metavar="P", help="Count the rows in this period only.")
        add("--date", help="When all the results happened, for a file without dates.")
        add("--reopen", action="store_true", help="Reopen the final periods that the rows belong in.")
        add("--id-prefix", metavar="TEXT", help="Put this before each id, such as may- for May's bibs.")
        add("--same-people", action="store_true", help="Known ids with other names are renamed.")
        add("--replace", metavar="N", type=int, help="The import that this file corrects.")
        add("--preset", choices=PRESETS, help="Make the board if it is new.")
        add("--game", default="", help="The game of a new board. Default: one named like the board.")

    def handle(self, *, board: str, file: str, game: str, dry_run: bool, **options: Any) -> None:
        given = {name: value for name in Choices.__struct_fields__ if (value := options[name]) is not None}
        choices = Choices(**given | {name: dict(given[name]) for name in ("attributes", "where") if name in given})
        target = find_target(board, game, choices.preset, Path(file).name)
        with (
            _on_disk(file) as path,
            progress_bar("Checking") as progress,
            checked(path, target, choices, dry_run, progress) as (report, spool),
        ):
            progress.close()
            for line in report_lines(report):
                self.stdout.write(line)
            if report.repeats:
                current = Import.objects.get(id=report.repeats)
                if current.state == Import.State.DONE or dry_run:
                    self.stdout.write(f"These rows are on the board already, as import {current.id}. Nothing changed.")
                    return
            elif report.stops:
                raise CommandError("\n".join([*report.stops, "Nothing was imported."]))
            elif dry_run:
                self.stdout.write("This was a dry run. Nothing was imported.")
                return
            else:
                current = imports.start_checked(target, choices, report, spool.chunks(), base.operator())
        follow(current, "Importing")
        for row, reason in current.refusals:
            self.stdout.write(f"Row {row}: {reason}")
        if current.state != Import.State.DONE:
            raise CommandError(f"Import {current.id} was {current.state} meanwhile.")
        self.stdout.write(f"Imported {counted(current.written, 'result')} to '{board}', as import {current.id}.")
        if current.refused and not choices.skip_bad_rows:
            raise CommandError(f"The board refused {counted(current.refused, 'row')}.")


@contextmanager
def _on_disk(file: str) -> Iterator[Path]:
    """A file is read more than once, so a pipe is copied first."""
    in_place = file != "-" and Path(file).is_file()
    with NamedTemporaryFile() as copy:
        try:
            with sys.stdin.buffer if file == "-" else Path(file).open("rb") as given:
                if not in_place:
                    shutil.copyfileobj(given, copy)
                    copy.flush()
        except OSError as error:
            raise CommandError(f"Cannot read {file}: {error.strerror}.") from None
        yield Path(file if in_place else copy.name)
