from argparse import ArgumentParser
from typing import Any

from boards.ledger import games
from boards.management import base
from boards.models import Game
from boards.models.specs import SCOPES
from boards.rules import text


class Command(base.Command):
    help = "Make an API key, and the game if it is new. The key is the last line, and is shown only now."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("game", help="The game's slug.")
        parser.add_argument("--scope", choices=SCOPES, default="admin", help="Default: %(default)s.")
        parser.add_argument("--label", default="", help="What the key is for, as the console will show it.")

    def handle(self, *, game: str, scope: str, label: str, **options: Any) -> None:
        found = Game.objects.filter(slug=text.slug("game", game)).first() or games.create_game(game, base.operator())
        self.stdout.write(games.create_key(found.id, scope, base.operator(), label))
