"""Short ways to call the ledger and the standings, as the API does."""

from itertools import count
from uuid import uuid4

import msgspec
from django.utils import timezone

from boards.background import wait
from boards.ledger import boards, contests, games, jobs, moderation, players, verify
from boards.ledger.receipts import receipts
from boards.ledger.results import Post, Result
from boards.ledger.submit import submit
from boards.ledger.write import Actor
from boards.rules.board import BoardFields
from boards.rules.errors import Refusal
from boards.standings import access, catalog, rank, top, views
from boards.worker import periods

ADMIN = Actor("a test")


def call(function, *args, **options):
    """Some reads must be started on the event loop, not merely awaited there."""

    async def on_loop():
        return await function(*args, **options)

    return wait(on_loop())


def run_jobs():
    """Finish every job, without waiting out the delay of those that free space."""
    while job := jobs.unfinished().order_by("id").first():
        jobs.advance(job.id, 10)
        job.refresh_from_db()
        assert not job.error


class Game:
    def __init__(self):
        self.slug = f"game-{uuid4().hex}"
        self.id = games.create_game(self.slug, ADMIN).id

    @property
    def spec(self):
        return catalog.refresh().games[self.id]

    def board(self, **rules):
        return Board(self, rules)

    def put(self, player, **fields):
        return players.put_player(self.id, player, players.PlayerFields(**fields), ADMIN)

    def erase(self, player):
        players.erase(self.id, player, ADMIN)

    def tick(self):
        periods.tick()

    def work(self):
        """All that the worker would do at this moment. A period takes three ticks to start, end and close."""
        for _ in range(3):
            self.tick()
            run_jobs()

    def faults(self):
        spec = self.spec
        found = [fault for board in spec.boards.values() for fault in verify.board_faults(board)]
        return [*found, *verify.directory_faults(spec)]


class Board:
    def __init__(self, game, rules):
        self.game, self.slug, self.matches = game, f"board-{uuid4().hex}", count()
        self.id = self.change(**rules).id

    @property
    def spec(self):
        return self.game.spec.boards[self.id]

    def change(self, **rules):
        return boards.put_board(self.game.id, self.slug, msgspec.convert(rules, BoardFields), ADMIN)[0]

    def delete(self):
        boards.delete_board(self.game.id, self.id, ADMIN)

    def result(self, player, score, only_period=None, **fields):
        fields.setdefault("match", f"match-{next(self.matches)}")
        return Post(self.id, Result(player, score, **fields), ADMIN, only_period=only_period)

    def post_all(self, posts):
        return receipts(submit(self.game.id, posts))

    def post(self, player, score, **fields):
        [answer] = self.post_all([self.result(player, score, **fields)])
        if isinstance(answer, Refusal):
            raise answer
        return answer

    def void(self, receipt):
        moderation.void(self.game.id, self.id, receipt.id, ADMIN)

    def restore(self, receipt):
        moderation.restore(self.game.id, self.id, receipt.id, ADMIN)

    def approve(self, receipt):
        moderation.approve(self.game.id, self.id, receipt.id, ADMIN)

    def contest(self, key="cup", **fields):
        """Times may be given as a timedelta from now."""
        now = timezone.now()
        fields = {name: now + value if hasattr(value, "days") else value for name, value in fields.items()}
        return contests.put_contest(self.game.id, self.id, key, contests.ContestFields(**fields), ADMIN)[1]

    def entrants(self, listed, key="cup"):
        return contests.set_entrants(self.game.id, self.id, key, listed, ADMIN)

    def reopen(self, key="cup"):
        contests.reopen(self.game.id, self.id, key, ADMIN)

    def view(self, period="", segment="", live=False):
        """As the public sees it; with `live`, as an admin does."""
        viewer = access.organiser(self.game.id) if live else access.Viewer(catalog.refresh())
        return call(views.open_view, viewer, access.find_board(viewer, self.slug), period, segment, live)

    def rows(self, *args, **options):
        return call(top.top, self.view(*args, **options), 1000).rows

    def table(self, *args, **options):
        return [(row.rank, row.player, int(row.score)) for row in self.rows(*args, **options)]

    def scores(self, *args, **options):
        return {row.player: int(row.score) for row in self.rows(*args, **options)}

    def standing(self, player, *args, around=0, **options):
        return call(rank.standing, self.view(*args, **options), player, around)

    def is_final(self, period="cup"):
        return self.view(period).period.state == "final"
