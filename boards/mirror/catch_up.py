"""Brings a mirror forward by replaying the log of changes."""

from typing import NamedTuple

from boards.mirror import connection, items, keys
from boards.mirror.items import Change
from boards.mirror.scripts import APPLY, STALL, STATUS, Call, RedisAway
from boards.models import sql
from boards.models.specs import StreamSpec

# One statement, so that the version and the log are from the same moment.
LOG_SINCE = """
    SELECT s.counter, s.tag, c.counter, c.base_tag, c.tag, c.items FROM boards_stream s LEFT JOIN LATERAL (
        SELECT * FROM boards_streamchange WHERE stream_id = s.id AND counter > $2 ORDER BY counter LIMIT 20
    ) c ON true WHERE s.id = $1 AND s.token = $3 ORDER BY c.counter
"""


class Status(NamedTuple):
    generation: str
    # Empty unless the generation is whole.
    version: str
    entries: int

    @property
    def counter(self) -> int:
        """0 without a version, and for the marker of a rebuild that an old snapshot has brought back half done."""
        counter = self.version.partition(".")[0]
        return int(counter) if counter.isdigit() else 0


class Diverged(Exception):
    """The log does not lead from these shards' versions to the truth."""

    def __init__(self, shards: dict[str, Status]) -> None:
        self.shards = shards


class FarBehind(Exception):
    """There is more to replay than the caller can wait for."""


class Gone(Exception):
    """The stream was dropped meanwhile."""


def statuses(heads: list[str], generation: str = "") -> list[Status]:
    return [status_from(reply) for reply in connection.run([Call(STATUS, head, [generation]) for head in heads])]


def status_from(reply: tuple[bytes, bytes, int]) -> Status:
    return Status(reply[0].decode(), reply[1].decode(), reply[2])


def apply_calls(change: Change, generation: str = "") -> list[Call]:
    base, version = items.version(change.counter - 1, change.base_tag), items.version(change.counter, change.tag)
    start = [generation, base, version, int(change.stream.ranking_id is not None)]
    return [
        Call(APPLY, head, start + shard) for head, shard in zip(keys.heads(change.stream), change.items, strict=True)
    ]


def catch_up(stream: StreamSpec, generation: str = "", most: int | None = None) -> None:
    """Replay until every shard has all that was committed when this was called, if that is at most `most` commits."""
    heads, goal = keys.heads(stream), None
    while True:
        # Redis is read first: a healthy one can then only look behind Postgres, never ahead.
        shards = statuses(heads, generation)
        oldest = min(status.counter for status in shards)
        found = sql.rows(LOG_SINCE, stream.id, oldest, stream.token)
        if not found:
            raise Gone
        counter, tag = found[0][:2]
        log = [Change(stream, *row[2:5], items.unpack_items(row[5])) for row in found if row[2] is not None]  # type: ignore[call-arg]
        known = {counter: tag} | {change.counter - 1: change.base_tag for change in log}
        astray = {}
        for head, status in zip(heads, shards, strict=True):
            if status.counter in known:
                fits = status.version == items.version(status.counter, known[status.counter])
            else:
                # A shard further on than this page of the log is checked when the others reach it.
                fits = oldest < status.counter < counter
            if not fits:
                astray[head] = status
        if astray:
            raise Diverged(astray)
        goal = counter if goal is None else min(goal, counter)
        if oldest >= goal:
            return
        if most is not None and goal - oldest > most:
            raise FarBehind
        try:
            connection.run([call for change in log for call in apply_calls(change, generation)])
        except RedisAway:
            # A full Redis still answers reads, which would pass for current.
            if not generation:
                connection.run_all([Call(STALL, head, [goal]) for head in heads])
            raise
