"""Loads and calls a Nakama that is already running."""

import base64
import json
import subprocess
import time
import uuid
from concurrent.futures import ThreadPoolExecutor

import httpx
import psycopg

from benchmarks import loading
from benchmarks.wrk import request
from tests.harness.site import wait_for

BOARD = "benchmark"
PATH = f"/v2/leaderboard/{BOARD}"
SETTINGS = "SELECT name, setting FROM pg_settings WHERE name IN ('fsync', 'synchronous_commit', 'shared_buffers')"


class Nakama:
    def __init__(self, url, database_url, restart_command):
        self.url, self.database_url, self.restart_command = url, database_url, restart_command
        self.client = httpx.Client(base_url=url, trust_env=False, timeout=60)
        self.sessions = {}

    def sql(self, query, *params):
        return loading.run_sql(self.database_url, query, params)

    def load(self, players, chosen):
        """The same scores as ours. The chosen players get accounts, since a write needs the player's session."""
        with ThreadPoolExecutor(8) as pool:
            self.sessions = dict(zip(chosen, pool.map(self._sign_in, chosen), strict=True))
        self.sql("DELETE FROM leaderboard WHERE id = %s", BOARD)
        self.sql("INSERT INTO leaderboard (id, operator) VALUES (%s, 2)", BOARD)
        table = "leaderboard_record (leaderboard_id, owner_id, username, score)"
        with psycopg.connect(self.database_url) as database, database.cursor().copy(f"COPY {table} FROM STDIN") as copy:
            for n in range(1, players + 1):
                owner = self.sessions[n][0] if n in self.sessions else uuid.uuid4()
                copy.write_row((BOARD, owner, loading.name(n), loading.score(n)))
        self.sql("VACUUM ANALYZE")

    def rebuild(self, players):
        """Seconds from its first answer after a restart until its rank index is whole, which flatters it a little."""
        subprocess.run(self.restart_command, shell=True, check=True)
        wait_for(self._answers, 60, "Nakama to start")
        started = time.monotonic()
        wait_for(lambda: int(self.get(PATH, limit=1).get("rank_count", 0)) == players, 600, "Nakama's rank index")
        return time.monotonic() - started

    def get(self, path, **query):
        headers = {"Authorization": f"Bearer {next(iter(self.sessions.values()))[1]}"}
        return self.client.get(path, params=query, headers=headers).raise_for_status().json()

    def requests(self, operation):
        forms = {
            "write": lambda owner, token: request(PATH, token, {"score": "5"}),
            "rank": lambda owner, token: request(f"{PATH}?owner_ids={owner}", token),
            "around": lambda owner, token: request(f"{PATH}/owner/{owner}?limit=11", token),
            "top": lambda owner, token: request(f"{PATH}?limit=100", token),
        }
        return [forms[operation](*session) for session in self.sessions.values()]

    def check(self):
        """Its replies hold what ours do, so that both are timed on the same work."""
        for owner, _ in list(self.sessions.values())[:3]:
            [record] = self.get(PATH, owner_ids=owner)["owner_records"]
            count = (
                "SELECT count(*) FILTER (WHERE score > %s), count(*) FILTER (WHERE score >= %s) FROM leaderboard_record"
            )
            [(better, as_good)] = self.sql(count, *[int(record.get("score", 0))] * 2)
            assert better < int(record["rank"]) <= as_good, record
            assert len(self.get(f"{PATH}/owner/{owner}", limit=11)["records"]) == 11
        assert [int(row["rank"]) for row in self.get(PATH, limit=100)["records"]] == list(range(1, 101))

    def _sign_in(self, n):
        path = "/v2/account/authenticate/custom?create=true"
        reply = self.client.post(path, json={"id": f"player-{n}"}, auth=("defaultkey", "")).raise_for_status()
        token = reply.json()["token"]
        return json.loads(base64.urlsafe_b64decode(token.split(".")[1] + "=="))["uid"], token

    def _answers(self):
        try:
            return self.client.get("/healthcheck").is_success
        except httpx.TransportError:
            return False
