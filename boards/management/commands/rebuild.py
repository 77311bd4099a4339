import time
from argparse import ArgumentParser
from typing import Any

from tqdm import tqdm

from boards.management import base
from boards.mirror import repair
from boards.models.specs import StreamSpec


class Command(base.Command):
    help = "Refill Redis from Postgres, for one board or for everything. The site keeps serving meanwhile."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("board", nargs="?")

    def handle(self, *, board: str | None, **options: Any) -> None:
        for game, boards in base.boards_by_game(board):
            if board is None:
                self.rebuild(f"the players of {game.slug}", game.directory)
            for one in boards:
                for period in one.periods.values():
                    for stream in filter(None, (ranking.stream for ranking in period.rankings)):
                        self.rebuild(f"{one.slug}, {period.key}", stream)

    def rebuild(self, name: str, stream: StreamSpec) -> None:
        started, counts = time.monotonic(), []
        with tqdm(desc=name, unit=" rows", leave=False, disable=None) as bar:

            def progress(rows: int) -> None:
                counts.append(rows)
                bar.update(rows)

            # It waits while another process rebuilds the same stream.
            while not repair.heal(stream, True, progress):
                time.sleep(0.2)
        self.stdout.write(f"Rebuilt {name}: {sum(counts):,} rows in {time.monotonic() - started:.2f} s")
