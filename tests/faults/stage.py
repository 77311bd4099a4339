"""A site with a crowd on it, and the handles with which a fault is caused."""

import json
import os
import random
import signal
import subprocess
import time
from collections import defaultdict
from contextlib import ExitStack, closing, contextmanager, suppress
from http.client import HTTPConnection

import psycopg

from leaderboard_site.servers.locks import locked
from tests.faults.crowd import Crowd
from tests.faults.game import Game
from tests.harness.cluster import Node
from tests.harness.site import RunningSite, wait_for

WEB, BACKGROUND = "running.web", "leaderboard_site worker"
# Enough for a rebuild of several chunks.
STILL_PLAYERS = 5_000


@contextmanager
def staged(directory, seed, pause):
    with ExitStack() as stack:
        redis = stack.enter_context(Node(directory / "redis"))
        site = stack.enter_context(RunningSite(directory, env=redis.env))
        game = Game([site], STILL_PLAYERS)
        crowd = stack.enter_context(Crowd(game, seed, pause))
        crowd.wait_for_writes(30)
        game.settle(crowd)
        yield Stage(directory, site, redis, game, crowd, random.Random(seed))


class Stage:
    def __init__(self, directory, site, redis, game, crowd, rng):
        self.directory, self.site, self.redis = directory, site, redis
        self.game, self.crowd, self.rng = game, crowd, rng
        self.seconds = defaultdict(list)

    def suffer(self, fault):
        """Returns the seconds from the servers' return until every table and socket was right."""
        self.crowd.wait_for_writes(self.rng.randint(5, 20))
        # What a fault leaves in `self.until_settled` lasts until the comparison is over.
        with ExitStack() as self.until_settled:
            fault(self)
            returned_at = time.monotonic()
            return self.game.settle(self.crowd) - returned_at

    def verify(self):
        """The product's own comparison, which also covers every archive and the keys that no table shows."""
        with self.crowd.writers_held():
            wait_for(lambda: not self.site.manage("verify", check=False).returncode, 60, "verify to find nothing")

    def perhaps_quiet(self):
        """Half of the time no new write follows, which leaves the repair to readers and the background worker."""
        if self.rng.random() < 0.5:
            self.until_settled.enter_context(self.crowd.writers_held(wait=False))

    @contextmanager
    def timed(self, name):
        started = time.monotonic()
        yield
        self.seconds[name].append(time.monotonic() - started)

    def query(self, sql, *params):
        with psycopg.connect(self.site.database_url, autocommit=True) as database:
            return database.execute(sql, params or None).fetchall()

    def kill(self, word, count=1):
        """kill -9 children of `up`, and wait for it to replace them."""
        before = self.site.children(word)
        for pid in self.rng.sample(before, count):
            os.kill(pid, signal.SIGKILL)
        wait_for(lambda: len(set(self.site.children(word)) - set(before)) == count, 60, f"a new {word}")

    def wait_for_web_workers(self):
        """Connections are dealt out between the workers, and wait for one that is starting."""
        for _ in range(12):
            wait_for(lambda: self.game.admin.get("/readyz").is_success, 60, "the web workers")

    @contextmanager
    def unanswered_post(self, result):
        headers = {"Authorization": f"Bearer {self.game.key}", "Content-Type": "application/json"}
        with closing(HTTPConnection("127.0.0.1", self.site.port)) as line:
            line.request("POST", f"/api/v1/boards/{result.board}/scores", json.dumps(result.body), headers)
            yield

    @contextmanager
    def command(self, *args, application="command"):
        """A management command that runs beside the site, and is killed when the block ends."""
        env = self.site.env | {"DATABASE_URL": f"{self.site.database_url}?application_name={application}"}
        with self.site.log_file.open("a") as log:
            process = subprocess.Popen([*self.site.command, *map(str, args)], env=env, stdout=log, stderr=log)
        try:
            yield process
        finally:
            process.kill()
            process.wait()

    @contextmanager
    def postgres_killed(self):
        # `up` starts no server while it cannot have this lock.
        with locked(self.site.data_dir / "servers.lock"):
            self._signal_postgres(signal.SIGKILL)
            wait_for(lambda: not self.site.postgres.is_running(), what="Postgres to die")
            yield
        wait_for(self.site.postgres.answers, 120, "Postgres to recover")

    @contextmanager
    def postgres_paused(self):
        try:
            self._signal_postgres(signal.SIGSTOP)
            yield
        finally:
            self._signal_postgres(signal.SIGCONT)

    def _signal_postgres(self, number):
        master = self.site.postgres.pid
        # Stopped first, so that it starts no backend that would be missed.
        os.kill(master, signal.SIGSTOP)
        for pid in [*self.site.children(parent=master), master]:
            with suppress(ProcessLookupError):
                os.kill(pid, number)
