"""The boards that a crowd plays on, the record of their results, and the comparison of the two."""

import random
import time
from collections import Counter
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from itertools import batched, count

import httpx
import psycopg

from tests.faults.record import Result, Table, essence, sorted_table

RULES = {
    "best": {},
    "sum": {"keep": "sum", "ties": "shared", "shards": 3},
    "latest": {"keep": "latest"},
    # Nobody writes to this one, so every read of it can be judged, even in the middle of a fault.
    "still": {"shards": 2, "grace_seconds": 0},
    # An import names its own matches, so here it is the sums that would show a row counted twice.
    "imported": {"keep": "sum"},
}
STORED = """
    SELECT b.slug, s.match FROM boards_submission s JOIN boards_board b ON b.id = s.board_id WHERE b.slug = ANY(%s)
"""


class Game:
    # More than a socket shows, so that players enter and leave its table.
    PLAYERS = 150

    def __init__(self, sites, still_players=PLAYERS):
        self.sites, self.key = sites, sites[0].create_key("faults")
        self.admin = sites[0].client(self.key)
        self.admin.headers["Connection"] = "close"  # The workers come and go.
        self.results, self._numbers = {}, count()
        self.began = datetime.now(UTC).replace(microsecond=0) - timedelta(days=1)
        self.busy = ["best", "sum", "latest"]
        for board in RULES:
            self.make(board)
        season = self.began, self.began + timedelta(days=3)
        self.put("best/periods/season", {"starts_at": season[0].isoformat(), "ends_at": season[1].isoformat()})
        self.still = Table("still")
        self.watched = [Table("best"), Table("sum"), Table("latest", country="DE")]
        self.tables = [*self.watched, Table("best", "season", window=season), Table("sum", country="FR")]
        self.tables += [Table("latest"), Table("imported"), self.still]
        self.still_rows = self._fill_still(still_players)

    def put(self, path, body):
        self.admin.put(f"/api/v1/boards/{path}", json=body).raise_for_status()

    def make(self, board):
        self.put(board, RULES[board] | {"schedules": ["all-time"]})

    def start_again(self, board):
        self.admin.delete(f"/api/v1/boards/{board}").raise_for_status()
        self.make(board)
        # Not a new dict, since writers may be adding to this one.
        for result in [result for result in list(self.results.values()) if result.board == board]:
            del self.results[result.match]

    def invent(self, board, rng, player=None):
        number = next(self._numbers)
        player = rng.randrange(self.PLAYERS) if player is None else player
        # Scores rise, so that bests keep changing, but within a narrow range, so that there are ties.
        score = rng.randint(1, 20) + (number // 100 if board == "best" else 0)
        return Result(board, f"m{number}", player, score, self.began + timedelta(seconds=number / 10))

    def acknowledge(self, results):
        self.results.update({result.match: result for result in results})

    def post(self, result):
        response = self.admin.post(f"/api/v1/boards/{result.board}/scores", json=result.body)
        if response.is_success:
            self.acknowledge([result])
        return response

    def expected(self, table):
        return sorted_table(self.results.values(), table, RULES[table.board])

    def shown(self, site, table):
        """Every row, or None while the site refuses or marks them as stale."""
        rows, query = [], table.query | {"limit": 1_000}
        with suppress(httpx.TransportError), site.client() as client:
            while (response := client.get(f"/api/v1/boards/{table.board}/top", params=query)).is_success:
                page = response.json()
                rows += essence(page["rows"])
                if not (cursor := page["next"]):
                    return None if page.get("stale") else rows
                query["cursor"] = cursor
        return None

    def settle(self, crowd, patience=60):
        """Wait until every table and socket equals the record. Returns when the last was first seen to."""
        with crowd.writers_held():
            expected = {table: self.expected(table) for table in self.tables}
            tables = [(site, table) for site in self.sites for table in self.tables]
            sockets, deadline, right_at = list(crowd.socket_tables), time.monotonic() + patience, 0
            while True:
                assert not crowd.complaints, crowd.complaints
                sockets = [key for key in sockets if crowd.socket_tables[key] != expected[key[1]][:100]]
                tables = [(site, table) for site, table in tables if self.shown(site, table) != expected[table]]
                right_at = time.monotonic()
                if not (tables or sockets):
                    break
                assert right_at < deadline, f"still wrong: tables {[t for _, t in tables]}, sockets {sockets}"
                time.sleep(0.05)
            self.check_history()
        return right_at

    def check_history(self):
        posted = [*self.busy, "still"]
        with psycopg.connect(self.sites[0].database_url) as database:
            stored = Counter(database.execute(STORED, [posted]))
        acknowledged = Counter((r.board, r.match) for r in self.results.values() if r.board in posted)
        assert not acknowledged - stored, f"lost: {list(acknowledged - stored)[:10]}"
        assert not stored - acknowledged, f"stored twice, or never sent: {list(stored - acknowledged)[:10]}"

    def _fill_still(self, players):
        rng = random.Random(0)
        for some in batched((self.invent("still", rng, player) for player in range(players)), 1_000, strict=False):
            scores = {"scores": [result.body for result in some]}
            self.admin.post("/api/v1/boards/still/scores/batch", json=scores).raise_for_status()
            self.acknowledge(some)
        return self.expected(self.still)
