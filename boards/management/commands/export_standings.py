import signal
import sys
from argparse import ArgumentParser
from contextlib import closing
from typing import Any

from django.core.management import CommandError

from boards import background
from boards.files import exports
from boards.files.exports import Format
from boards.files.writing.sheet import Sheet
from boards.management import base
from boards.standings import access, views


class Command(base.Command):
    help = "Write a board's standings, or its history, to standard output."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("board")
        parser.add_argument("--period", default="", metavar="P", help="Default: the one that the board's page shows.")
        parser.add_argument("--segment", default="", help="Such as country:DE.")
        parser.add_argument("--format", choices=exports.WRITERS, default="csv", help="Default: %(default)s.")
        parser.add_argument("--live", action="store_true", help="Include what a freeze hides.")
        parser.add_argument("--history", action="store_true", help="Every result, in place of the standings.")

    def handle(
        self, *, board: str, period: str, segment: str, format: Format, live: bool, history: bool, **options: Any
    ) -> None:
        found = base.named_board(board)
        if history and (period or segment):
            raise CommandError("--history covers the whole board; leave out --period and --segment.")
        if format == "xlsx" and sys.stdout.isatty():
            raise CommandError("A workbook is not text. Send it to a file: > standings.xlsx")
        sheet: Sheet[Any]
        if history:
            sheet = exports.results(found, live)
        else:
            viewer = access.organiser(found.game_id)
            sheet = exports.standings(background.wait(views.open_view(viewer, found, period, segment, live)))
        # Not through self.stdout, which takes only text.
        try:
            with closing(exports.write(sheet, format)) as pieces:
                sys.stdout.buffer.writelines(pieces)
            sys.stdout.buffer.flush()
        except BrokenPipeError:
            # The reader, such as head, has had enough. Python would try to flush again as it ends.
            sys.stdout = None
            sys.exit(128 + signal.SIGPIPE)
