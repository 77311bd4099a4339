from argparse import ArgumentParser
from itertools import chain
from typing import Any

from django.core.management import CommandError

from boards.ledger import verify
from boards.management import base


class Command(base.Command):
    help = "Compare the history, the entries and Redis, for one board or for everything. Exits 1 on a difference."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("board", nargs="?")

    def handle(self, *, board: str | None, **options: Any) -> None:
        found = 0
        for game, boards in base.boards_by_game(board):
            for fault in chain(verify.directory_faults(game), *map(verify.board_faults, boards)):
                self.stdout.write(fault)
                found += 1
        if found:
            raise CommandError(f"Found {found} differences. `rebuild` mends those in Redis.")
        self.stdout.write("No differences.")
