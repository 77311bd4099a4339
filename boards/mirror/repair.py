"""Returns a mirror to the truth: from the log where that reaches, by a rebuild where it does not."""

import logging
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import NamedTuple

from boards import metrics
from boards.mirror import connection, items, keys
from boards.mirror.catch_up import Diverged, FarBehind, Gone, catch_up, status_from
from boards.mirror.cleanup import REBUILD_LOCK
from boards.mirror.rebuild import rebuild
from boards.mirror.scripts import CONDEMN, STATUS, Call, Damaged
from boards.models import sql
from boards.models.specs import StreamSpec

log = logging.getLogger(__name__)

# A request rebuilds a stream of up to this size itself; a bigger one is left to the worker.
QUICK = 40_000
# Nor does it replay more commits than this, or wait longer than this for another process's rebuild.
QUICK_COMMITS = 200
QUICK_SECONDS = 1.5


class Standing(NamedTuple):
    """How a mirror compares with Postgres."""

    stream: StreamSpec
    size: int
    in_step: bool
    # Commits that it lacks; None where it needs a rebuild.
    behind: int | None


def compare(streams: Sequence[StreamSpec]) -> list[Standing]:
    replies = iter(connection.run_all([Call(STATUS, head, [""]) for stream in streams for head in keys.heads(stream)]))
    ids = sql.integers([stream.id for stream in streams])
    truth = {
        token: rest
        for token, *rest in sql.rows(
            "SELECT token, counter, tag, size FROM boards_stream WHERE id = ANY($1::int8[])", ids
        )
    }
    standings = []
    for stream in streams:
        found = [next(replies) for _ in range(stream.shards)]
        if stream.token in truth and not any(isinstance(reply, Exception) for reply in found):
            counter, tag, size = truth[stream.token]
            shards = list(map(status_from, found))
            whole = all(shard.version and shard.counter <= counter for shard in shards)
            in_step = all(shard.version == items.version(counter, tag) for shard in shards)
            behind = counter - min(shard.counter for shard in shards) if whole else None
            standings.append(Standing(stream, size, in_step, behind))
    return standings


def follows_log(stream: StreamSpec, most: int | None = None) -> bool:
    """Catch up. False means that only a rebuild will do, and that readers no longer trust the mirror."""
    try:
        catch_up(stream, most=most)
    except Gone:
        pass
    except Diverged as error:
        connection.run([Call(CONDEMN, head, [shard.generation, shard.version]) for head, shard in error.shards.items()])
        return False
    except Damaged:
        return False
    return True


def condemn(damage: Damaged) -> None:
    """Act on what a read-only script found."""
    if damage.head:
        connection.run([Call(CONDEMN, damage.head, [damage.generation, ""])])


def heal(stream: StreamSpec, force: bool = False, progress: Callable[[int], object] = lambda rows: None) -> bool:
    """Whether the mirror is now right. It is not while another process is rebuilding it."""
    with sql.exclusive(REBUILD_LOCK, stream.id) as mine:
        if mine and (force or not follows_log(stream)):
            started = time.monotonic()
            try:
                with suppress(Gone):
                    rebuild(stream, progress)
            except Diverged as error:
                raise Damaged from error
            metrics.REBUILDS.inc()
            if (took := time.monotonic() - started) > 1:
                log.info("Rebuilt the mirror %s from Postgres in %.0f s", stream.token, took)
        return mine


def heal_if_quick(stream: StreamSpec) -> bool:
    """As heal, within the time that a request can wait."""
    deadline = time.monotonic() + QUICK_SECONDS
    while True:
        try:
            if follows_log(stream, QUICK_COMMITS):
                return True
            far_behind = False
        except FarBehind:
            far_behind = True
        sizes = sql.rows("SELECT size FROM boards_stream WHERE id = $1", stream.id)
        if not sizes or sizes[0][0] > QUICK or time.monotonic() > deadline:
            return False
        if heal(stream, force=far_behind):
            return True
        time.sleep(0.02)
