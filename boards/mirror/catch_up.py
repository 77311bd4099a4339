"""Brings a mirror forward by replaying the log of changes."""

from typing import NamedTuple

from boards.mirror import connection, items, keys
from boards.mirror.items import Change
from boards.mirror.scripts import APPLY, STATUS, Call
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
        return int(self.version.partition(".")[0] or 0)


class Diverged(Exception):
    """The log does not lead from this mirror's version to the truth."""

    def __init__(self, head: str, status: Status) -> None:
        self.head, self.status = head, status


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


def catch_up(stream: StreamSpec, generation: str = "") -> None:
    """Replay until every shard has all that was committed when this was called."""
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
        for head, status in zip(heads, shards, strict=True):
            if status.counter in known:
                fits = status.version == items.version(status.counter, known[status.counter])
            else:
                # A shard further on than this page of the log is checked when the others reach it.
                fits = oldest < status.counter < counter
            if not fits:
                raise Diverged(head, status)
        goal = counter if goal is None else min(goal, counter)
        if oldest >= goal:
            return
        for change in log:
            connection.run(apply_calls(change, generation))
