"""Our requests for each operation, and the check that the replies are right."""

import random
import re
import time
from itertools import batched

import redis

from benchmarks.loading import player
from benchmarks.wrk import UNIQUE, request, visitor

CHOSEN = 20_000
SUM_BOARD = {"keep": "sum", "schedules": ["all-time"], "segments": []}
# Ranks from the history alone, for a board whose scores are summed. Ties may stand in any order here.
PLACES = """
    WITH totals AS (
        SELECT sum(score) AS total FROM boards_submission
        WHERE board_id = (SELECT id FROM boards_board WHERE slug = %s) GROUP BY player_id
    )
    SELECT count(*) FILTER (WHERE total > mine), count(*) FILTER (WHERE total >= mine)
    FROM totals, unnest(%s::int8[]) WITH ORDINALITY AS x(mine, n) GROUP BY n ORDER BY n
"""


class Operations:
    def __init__(self, game, board, players):
        self.game, self.board, self.path = game, board, f"/api/v1/boards/{board}"
        self.chosen = random.sample(range(1, players + 1), min(CHOSEN, players))

    def write(self, score=5):
        return [request(f"{self.path}/scores", self.game.key, self._result(n, score)) for n in self.chosen]

    def batch(self):
        groups = batched((self._result(n, 5) for n in self.chosen), 1_000, strict=False)
        return [request(f"{self.path}/scores/batch", self.game.key, {"scores": group}) for group in groups]

    def rank(self, query=""):
        return [request(f"{self.path}/rank?player={player(n)}{query}", self.game.key) for n in self.chosen]

    def around(self):
        return self.rank("&around=5")

    def top(self, query=""):
        return [request(f"{self.path}/top?limit=100{query}", self.game.key)]

    def page(self):
        return [request(f"/b/{self.board}/", Accept_Encoding="gzip", **visitor(n)) for n in range(250)]

    def my_rank(self):
        return [request(f"/b/{self.board}/me/?player={player(n)}", **visitor(n)) for n in self.chosen]

    def stored(self):
        query = "SELECT submissions FROM boards_boardcounter, boards_board WHERE board_id = id AND slug = %s"
        return self.game.sql(query, self.board)[0][0]

    def check(self):
        standings = [self.game.get(f"/boards/{self.board}/rank", player=player(n), around=5) for n in self.chosen[:3]]
        top = self.game.get(f"/boards/{self.board}/top")["rows"]
        assert [row["rank"] for row in top] == list(range(1, 101))
        assert all(len(standing["rows"]) == 11 for standing in standings)
        rows = [top[0], top[-1], *(standing["me"] for standing in standings)]
        places = self.game.sql(PLACES, self.board, [int(row["score"]) for row in rows])
        for row, (better, as_good) in zip(rows, places, strict=True):
            assert better < row["rank"] <= as_good, (row, better, as_good)

    def rebuild(self):
        """Entries a second, as the command reports them."""
        output = self.game.site.manage("rebuild", self.board).stdout
        rows, seconds = re.search(r"([\d,]+) rows in ([\d.]+) s", output).groups()
        return int(rows.replace(",", "")) / float(seconds)

    def _result(self, n, score):
        return {"player": player(n), "score": score(n) if callable(score) else score, "match": f"m{UNIQUE}"}


def redis_bytes(site):
    """What Redis holds, once it has finished freeing."""
    with redis.from_url(site.redis_url) as client:
        while (memory := client.info("memory"))["lazyfree_pending_objects"]:
            time.sleep(0.1)
        return memory["used_memory"]
