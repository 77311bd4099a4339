"""A demo game with generated players, and a trickle of scores that keeps its boards moving."""

import random

from boards import background
from boards.ledger import boards, games
from boards.ledger.results import Post, Result
from boards.ledger.submit import submit
from boards.ledger.write import Actor
from boards.models import Game
from boards.rules.board import BoardFields, ColumnFields
from boards.rules.columns import Column
from boards.standings import access, catalog, top, views
from boards.standings.rows import Row

ACTOR = Actor("the demo")
ARCADE, SPRINT = "demo", "demo-sprint"
LAP = Column("Lap time", "asc", "duration", 3)
BOARDS = {
    ARCADE: BoardFields(title="Asteroid Run", schedules=("all-time", "weekly", "daily")),
    SPRINT: BoardFields(
        title="Canyon Sprint", columns=[ColumnFields(LAP.name, kind=LAP.kind, places=LAP.places)], keep="latest"
    ),
}
PLAYERS = 2_000
MOODS = ("Swift", "Quiet", "Neon", "Lucky", "Frosty", "Cosmic", "Rusty", "Sly", "Turbo", "Pixel", "Solar", "Velvet")
BEASTS = ("Otter", "Falcon", "Lynx", "Gecko", "Moth", "Badger", "Heron", "Panda", "Raven", "Squid", "Yak", "Orca")
COUNTRIES = ("US", "BR", "DE", "JP", "KR", "GB", "FR", "PL", "SE", "CA", "AU", "IN", "MX", "ES", "TR", "ZA", "NG")


def ensure_game() -> int:
    if game := Game.objects.filter(is_demo=True).first():
        return game.id
    game = games.create_game("demo", ACTOR, "Demo game", is_demo=True)
    chance = random.Random(1)
    ids = {slug: boards.put_board(game.id, slug, fields, ACTOR)[0].id for slug, fields in BOARDS.items()}
    posts = []
    for number in range(1, PLAYERS + 1):
        name = f"{chance.choice(MOODS)} {chance.choice(BEASTS)}" + chance.choice(["", f" {chance.randrange(100)}"])
        score = 10 * int(min(chance.gammavariate(4, 900), chance.uniform(9_000, 9_900)))
        posts.append(Post(ids[ARCADE], Result(f"demo-{number}", score, name=name, country=chance.choice(COUNTRIES))))
        if number % 4 == 0:
            posts.append(
                Post(ids[SPRINT], Result(f"demo-{number}", LAP.text(int(71_000 + chance.gammavariate(3, 4_000)))))
            )
    submit(game.id, posts)
    return game.id


def trickle() -> None:
    """One of the leaders of each demo board plays again."""
    for game in catalog.refresh().games.values():
        if game.is_demo:
            viewer = access.organiser(game.id)
            found = [board for board in game.boards.values() if board.slug in BOARDS]
            posts = []
            for board in found:
                rows = background.wait(_leaders(viewer, board.slug))
                if generated := [row for row in rows if row.player and row.player.startswith("demo-")]:
                    row, column = random.choice(generated), board.rules.columns[0]
                    step = random.randrange(-400, 400) if board.slug == SPRINT else 10 * random.randrange(1, 40)
                    score = max(60_000, column.parse(row.score) + step)
                    posts.append(Post(board.id, Result(row.player or "", column.text(score))))
            submit(game.id, posts)


async def _leaders(viewer: access.Viewer, slug: str) -> list[Row]:
    return (await top.top(await views.open_view(viewer, access.find_board(viewer, slug)), 15)).rows
