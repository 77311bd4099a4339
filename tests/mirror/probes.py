"""Ways to look behind the reads, and to do what a crash or a failover does."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from unittest.mock import patch

from django.db import connection as database
from django.db import transaction

from boards import signals
from boards.mirror import connection, keys
from boards.mirror.catch_up import statuses
from boards.models import sql


def stream_of(board):
    return board.view().ranking.stream


def generations(stream):
    """Each shard's live generation, which only a rebuild changes."""
    return [status.generation for status in statuses(keys.heads(stream))]


def is_whole(stream):
    return all(status.version for status in statuses(keys.heads(stream)))


def players(board):
    return [row.player for row in board.rows()]


def snapshot():
    """A function that puts Redis back as it is now."""
    redis = connection.client()
    saved = {key: redis.dump(key) for key in redis.keys("lb:*")}

    def restore():
        redis.flushall()
        for key, value in saved.items():
            redis.restore(key, 0, value)

    return restore


@contextmanager
def unmirrored():
    """Commits inside never reach Redis. Yields a list of functions that each deliver one late."""
    late, send = [], signals.committed.send
    with patch.object(signals.committed, "send", lambda *args, **more: late.append(lambda: send(*args, **more))):
        yield late


@contextmanager
def lost_by_postgres():
    """Commits inside reach Redis, and then Postgres is as it was before them, as after a restore."""
    with transaction.atomic():
        yield
        for _, deliver, _ in database.run_on_commit:
            deliver()
        transaction.set_rollback(True)


def elsewhere(function, *args):
    """Runs it on another connection, as another process would. Returns its future."""

    def run():
        try:
            return function(*args)
        finally:
            database.close()

    return ThreadPoolExecutor(1).submit(run)


def waits_for_a_lock():
    return sql.rows("SELECT FROM pg_locks WHERE NOT granted")
