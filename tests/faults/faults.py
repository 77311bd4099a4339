"""Each fault returns once the servers are back. None repairs anything."""

import csv
import os
import signal
from contextlib import contextmanager
from datetime import timedelta

import psycopg

from tests.faults.outages import without_postgres, without_redis
from tests.faults.record import Table, country_of
from tests.faults.stage import BACKGROUND, STILL_PLAYERS, WEB
from tests.harness.site import wait_for

FAULTS = []
WAITING_FOR_TABLE = "SELECT FROM pg_locks WHERE relation = %s::regclass AND NOT granted"
WRITTEN = "SELECT c.submissions FROM boards_boardcounter c JOIN boards_board b ON b.id = board_id AND slug = 'imported'"
REBUILD_AND_DIE = """
import itertools, os, signal
from boards.mirror import repair
from boards.standings import catalog
[ranking], chunks = catalog.refresh().boards["still"].periods["all-time"].rankings, itertools.count(1)
while not repair.heal(ranking.stream, True, lambda rows: next(chunks) == 2 and os.kill(os.getpid(), signal.SIGKILL)):
    pass
"""


def fault(function):
    FAULTS.append(function)
    return function


@fault
def kill_web_worker(stage):
    stage.kill(WEB)
    stage.wait_for_web_workers()


@fault
def kill_web_worker_between_commit_and_mirror(stage):
    redis, game = stage.redis.client, stage.game
    # Nothing else is written, before or after, so only the background worker can deliver this commit.
    stage.until_settled.enter_context(stage.crowd.writers_held())
    result = game.invent("sum", stage.rng)
    redis.client_pause(60_000, all=False)
    with stage.unanswered_post(result):
        wait_for(lambda: stage.query("SELECT FROM boards_submission WHERE match = %s", result.match), what="the commit")
        stage.kill(WEB, 2)
    # Or Redis would still run what the dead had sent.
    redis.client_kill_filter(_type="normal", skipme=True)
    redis.client_unpause()
    stage.wait_for_web_workers()
    assert game.post(result).json()["duplicate"]


@fault
def kill_background_worker(stage):
    stage.kill(BACKGROUND)


@fault
def run_two_background_workers(stage):
    connections = "SELECT count(*) FROM pg_stat_activity WHERE application_name = 'second'"
    stage.until_settled.enter_context(stage.command("worker", application="second"))
    wait_for(lambda: stage.query(connections)[0][0] > 3, 60, "the second worker")
    wait_until_final(stage, hold_contest(stage))
    flush_redis(stage)


@fault
def kill_redis(stage):
    with without_redis(stage, stage.redis.killed()):
        stage.perhaps_quiet()


@fault
def pause_redis(stage):
    with without_redis(stage, stage.redis.paused()):
        stage.perhaps_quiet()


@fault
def flush_redis(stage):
    stage.perhaps_quiet()
    stage.redis.client.flushall()


@fault
def delete_single_keys(stage):
    stage.perhaps_quiet()
    kinds = {}
    # By kind, or the thousands of hashes would be all that is ever hit.
    for key in sorted(stage.redis.client.keys()):
        parts = key.split(":")
        kinds.setdefault((len(parts), parts[-1][0] if len(parts) > 6 else ""), []).append(key)
    for kind in stage.rng.sample(sorted(kinds), 3):
        stage.redis.client.unlink(stage.rng.choice(kinds[kind]))


@fault
def restart_redis_from_old_snapshot(stage):
    stage.redis.client.save()
    stage.crowd.wait_for_writes(stage.rng.choice([10, 60]))
    with stage.redis.killed():
        stage.perhaps_quiet()
    assert stage.redis.client.info("persistence")["rdb_last_load_keys_loaded"]
    (stage.redis.directory / "dump.rdb").unlink()


@fault
def fill_redis(stage):
    redis = stage.redis.client
    redis.config_set("maxmemory", redis.info("memory")["used_memory"] + 2**22)
    redis.setrange("ballast", 2**24, "x")
    [standing] = stage.game.post(stage.game.invent("sum", stage.rng)).json()["standings"]
    assert standing["rank"] is None
    stage.crowd.wait_for_writes(20)
    stage.perhaps_quiet()
    redis.delete("ballast")
    redis.config_set("maxmemory", 0)


@fault
def kill_postgres(stage):
    with without_postgres(stage, stage.postgres_killed()):
        stage.perhaps_quiet()


@fault
def pause_postgres(stage):
    with without_postgres(stage, stage.postgres_paused()):
        stage.perhaps_quiet()


@fault
def restore_older_backup(stage):
    """The record goes back with the database: giving up what came after the backup is the operator's choice."""
    file = stage.directory / "older.backup"
    with stage.crowd.writers_held():
        stage.site.manage("backup", file, "--replace")
        results = dict(stage.game.results)
    stage.crowd.wait_for_writes(stage.rng.choice([10, 60]))
    with stage.crowd.writers_held():
        stage.site.manage("restore", file, "--replace")
        stage.game.results = results
        stage.perhaps_quiet()
    if not stage.crowd.is_held:
        stage.crowd.wait_for_writes(20)


@fault
def kill_rebuild(stage):
    """The process sends the signal itself, since from outside it would be a race with a few milliseconds' work."""
    killed = stage.site.manage("shell", "-c", REBUILD_AND_DIE, check=False)
    assert killed.returncode == -signal.SIGKILL, killed.stderr
    if stage.rng.random() < 0.5:
        flush_redis(stage)


@fault
def kill_archive(stage):
    # The totals are written after the blocks and before the period turns final.
    with stalled(stage, "boards_archivesegment") as reached:
        contest = hold_contest(stage)
        wait_for(reached, 60, "the archive to be half written")
        stage.kill(BACKGROUND)
    wait_until_final(stage, contest)


@fault
def kill_import(stage):
    """The command dies, and the background worker with it. The next worker finishes the import."""

    def written():
        return stage.query(WRITTEN)[0][0]

    def cut_short():
        game.start_again("imported")
        results = [game.invent("imported", stage.rng, player) for player in range(STILL_PLAYERS)]
        with file.open("w", newline="") as out:
            rows = ((f"p{r.player}", f"Player {r.player}", country_of(r.player), r.score, r.at) for r in results)
            csv.writer(out).writerows([("player", "name", "country", "score", "at"), *rows])
        [worker] = stage.site.children(BACKGROUND)
        with stage.command("import_scores", "imported", file, "--at", "at") as command:
            wait_for(lambda: command.poll() is not None or written(), 90, "the import to begin")
            os.kill(worker, signal.SIGKILL)
        game.acknowledge(results)
        halfway = 0 < written() < len(results)
        wait_for(lambda: written() >= len(results), 90, "the import to be finished")
        return halfway

    game, file = stage.game, stage.directory / "results.csv"
    wait_for(cut_short, 300, "an import to be caught halfway")


@contextmanager
def stalled(stage, table):
    """Stops writes to a table. Yields a function that says whether one is waiting."""
    with psycopg.connect(stage.site.database_url) as database:
        database.execute(f"LOCK {table} IN EXCLUSIVE MODE")
        yield lambda: stage.query(WAITING_FOR_TABLE, table)


def hold_contest(stage):
    """A contest in the past, which is ranked, closed and archived at once. It replaces the last one in the checks."""
    game, key = stage.game, f"cup-{stage.rng.getrandbits(32):x}"
    start = game.began + timedelta(seconds=stage.rng.randrange(STILL_PLAYERS // 20))
    contest = Table("still", key, window=(start, start + timedelta(seconds=60)))
    game.put(f"still/periods/{key}", {"starts_at": start.isoformat(), "ends_at": contest.window[1].isoformat()})
    game.tables = [table for table in game.tables if not table.period.startswith("cup-")] + [contest]
    return contest


def wait_until_final(stage, contest):
    archived = "SELECT FROM boards_period WHERE key = %s AND state = 'final'"
    wait_for(lambda: stage.query(archived, contest.period), 90, "the contest to be archived")
