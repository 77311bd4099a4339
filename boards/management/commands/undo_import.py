from argparse import ArgumentParser
from typing import Any

from boards.files import imports
from boards.files.notices import final_periods
from boards.files.report import counted, listed
from boards.management import base
from boards.management.progress import follow
from boards.models.imports import Import


class Command(base.Command):
    help = "Void every result of an import. Without a number, list the board's imports."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("board")
        parser.add_argument("number", nargs="?", type=int)
        parser.add_argument("--reopen", action="store_true", help="Reopen the final periods that it counted in.")

    def handle(self, *, board: str, number: int | None, reopen: bool, **options: Any) -> None:
        found = base.named_board(board)
        if number is None:
            for one in Import.objects.filter(board_id=found.id).exclude(state__in=Import.DRAFT).order_by("id"):
                rows = counted(one.written, "result")
                self.stdout.write(f"{one.id}\t{one.created_at:%Y-%m-%d %H:%M}\t{one.state}\t{rows}\t{one.file_name}")
            return
        undone = imports.undo(found, number, base.operator(), reopen)
        follow(undone, "Undoing")
        again = f" Import {undone.replaces_id} counts again." if undone.replaces_id else ""
        self.stdout.write(f"Import {number} is undone.{again}")
        if final := final_periods(found.id, {*undone.periods}):
            self.stdout.write(f"The final standings of {listed(final)} keep its results until they are reopened.")
