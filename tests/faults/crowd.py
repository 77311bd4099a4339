"""Writers that retry, readers and sockets, each in a thread. What must never happen goes into `complaints`."""

import json
import random
import threading
from collections import Counter
from contextlib import contextmanager, suppress
from urllib.parse import urlencode

import httpx
from websockets.exceptions import WebSocketException
from websockets.sync.client import connect

from tests.faults.record import essence
from tests.harness.site import wait_for


class Crowd:
    def __init__(self, game, seed, pause):
        """Each client rests for `pause` seconds between requests. They are dealt out over the game's sites."""
        self.game, self.pause = game, pause
        self.complaints, self.counts = [], Counter()
        self.socket_tables = {}
        self._stop, self._gate = threading.Event(), threading.Lock()
        self._holds, self._writing = 0, 0
        self._threads = []
        for number, site in enumerate((game.sites * 4)[:4]):
            self._add(self._write, site, random.Random(f"{seed} writer {number}"))
        for number, site in enumerate((game.sites * 2)[:2]):
            self._add(self._read, site, random.Random(f"{seed} reader {number}"))
        for site in game.sites:
            for table in game.watched:
                self.socket_tables[site.ws_url, table] = None
                self._add(self._watch, site, table)

    def __enter__(self):
        for thread in self._threads:
            thread.start()
        return self

    def __exit__(self, *error):
        self.stop()

    def stop(self):
        self._stop.set()
        for thread in self._threads:
            thread.join()

    @contextmanager
    def writers_held(self, wait=True):
        """No new write starts. With `wait`, those under way are acknowledged first, so that the record is whole."""
        with self._gate:
            self._holds += 1
        try:
            if wait:
                wait_for(lambda: not self._writing, 90, "every write to be acknowledged")
            yield
        finally:
            with self._gate:
                self._holds -= 1

    @property
    def is_held(self):
        return bool(self._holds)

    def wait_for_writes(self, count):
        goal = self.counts["acknowledged"] + count
        wait_for(lambda: self.counts["acknowledged"] >= goal, 60, f"{count} writes to be acknowledged")

    def _add(self, work, *args):
        def run():
            try:
                work(*args)
            except Exception as error:
                self.complaints.append(f"{work.__name__}: {error!r}")

        self._threads.append(threading.Thread(target=run, daemon=True))

    def _count(self, name, step=1):
        with self._gate:
            self.counts[name] += step

    def _write(self, site, rng):
        with site.client(self.game.key) as client:
            while not self._stop.wait(self.pause):
                with self._gate:
                    if self._holds:
                        continue
                    self._writing += 1
                try:
                    self._write_once(client, rng)
                finally:
                    with self._gate:
                        self._writing -= 1

    def _write_once(self, client, rng):
        board = rng.choice(self.game.busy)
        path = f"/api/v1/boards/{board}/scores"
        results = [self.game.invent(board, rng) for _ in range(rng.choice([1, 1, 1, 5]))]
        if len(results) == 1:
            receipts = [self._insist(client, "POST", path, results[0].body)]
        else:
            batch = self._insist(client, "POST", f"{path}/batch", {"scores": [result.body for result in results]})
            receipts = batch["results"]
        self.game.acknowledge(results)
        self._count("acknowledged", len(results))
        self._count("retries that were duplicates", sum(receipt["duplicate"] for receipt in receipts))
        if rng.random() < 0.1:
            self._insist(client, "DELETE", f"{path}/{receipts[0]['id']}")
            self.game.acknowledge([results[0]._replace(voided=True)])
            self._count("voided")

    def _insist(self, client, method, path, body=None):
        while True:
            with suppress(httpx.TransportError):
                response = client.request(method, path, json=body)
                if response.is_success:
                    return response.json() if response.content else None
                assert response.status_code == 503 and response.headers["Retry-After"], response.text
            self._count("retries")
            if self._stop.wait(0.1):
                raise InterruptedError("a write was never acknowledged")

    def _read(self, site, rng):
        with site.client() as client:
            while not self._stop.wait(self.pause):
                table = rng.choice([*self.game.watched, self.game.still])
                with suppress(httpx.TransportError):
                    self._read_once(client, table, f"p{rng.randrange(self.game.PLAYERS)}" if rng.random() < 0.5 else "")

    def _read_once(self, client, table, player):
        route, query = ("rank", {"player": player, "around": 3}) if player else ("top", {})
        response = client.get(f"/api/v1/boards/{table.board}/{route}", params=table.query | query)
        self._count(f"reads answered {response.status_code}")
        if response.status_code == 503 or (response.status_code == 404 and player and table != self.game.still):
            return
        assert response.status_code == 200, f"{response.url}: {response.text}"
        reply = response.json()
        rows = essence(reply["rows"])
        assert [row[-1] for row in rows] == sorted((row[-1] for row in rows), reverse=True), rows
        if table == self.game.still:
            start = reply["rows"][0]["position"] - 1
            whole = self.game.still_rows
            assert (reply["total"], rows) == (len(whole), whole[start : start + len(rows)]), "a half-built board"

    def _watch(self, site, table):
        url = f"{site.ws_url}/ws/boards/{table.board}/?{urlencode(table.query)}"
        while not self._stop.wait(0.1):
            with suppress(WebSocketException, OSError), connect(url, proxy=None) as socket:
                self._count("socket connections")
                for rows in self._follow(socket):
                    self.socket_tables[site.ws_url, table] = rows
            self.socket_tables[site.ws_url, table] = None

    def _follow(self, socket):
        version, rows = None, {}
        while not self._stop.is_set():
            try:
                frame = json.loads(socket.recv(0.2))
            except TimeoutError:
                continue
            if frame["type"] == "diff":
                assert frame["base"] == version, "a diff that does not follow the last frame"
                rows = {player: row for player, row in rows.items() if player not in frame["removed"]}
            else:
                rows = {}
            rows |= {row["player"]: row for row in frame["rows"]}
            version = frame["version"]
            self._count("socket frames")
            yield essence(sorted(rows.values(), key=lambda row: row["position"]))
