"""Gives a new site a board and a key, so that the first curl line works as pasted."""

from typing import NamedTuple

from django.contrib.auth.models import User

from boards import demo
from boards.ledger import boards, games
from boards.ledger.write import Actor
from boards.models import Game
from boards.rules.board import BoardFields


class FirstRun(NamedTuple):
    key: str
    board: str


def prepare(admin: User, with_demo: bool) -> FirstRun:
    actor = Actor(admin.get_username())
    if with_demo:
        game_id, slug = demo.ensure_game(), demo.ARCADE
    else:
        game_id = (Game.objects.filter(slug="my-game").first() or games.create_game("my-game", actor, "My game")).id
        slug = boards.put_board(game_id, "high-scores", BoardFields(title="High scores"), actor)[0].slug
    return FirstRun(games.create_key(game_id, "submit", actor, "First start"), slug)
