"""What the product's commands share."""

import getpass
from typing import Any

from django.core.management import BaseCommand, CommandError

from boards.ledger.write import Actor
from boards.models import sql
from boards.models.specs import BoardSpec, GameSpec
from boards.rules.errors import Refusal
from boards.standings import catalog


class Command(BaseCommand):
    """Shows a refusal as a plain error."""

    requires_system_checks = []

    def execute(self, *args: Any, **options: Any) -> Any:
        try:
            with sql.connected():
                return super().execute(*args, **options)
        except Refusal as refusal:
            raise CommandError(str(refusal)) from None


def operator() -> Actor:
    return Actor(f"command line ({getpass.getuser()})")


def named_board(slug: str) -> BoardSpec:
    if board := catalog.refresh().boards.get(slug):
        return board
    raise CommandError(f"There is no board '{slug}'.")


def boards_by_game(slug: str | None) -> list[tuple[GameSpec, list[BoardSpec]]]:
    """The named board with its game, or else everything."""
    if slug is None:
        return [(game, list(game.boards.values())) for game in catalog.refresh().games.values()]
    board = named_board(slug)
    return [(catalog.refresh().games[board.game_id], [board])]
