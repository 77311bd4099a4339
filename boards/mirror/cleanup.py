"""Removes what is no longer needed: old generations, orphaned keys and the old part of the log."""

from collections.abc import Iterator
from itertools import batched
from typing import Final

from boards.mirror import connection, keys
from boards.models import sql
from boards.models.specs import StreamSpec

REBUILD_LOCK = "rebuild"
LOG_SECONDS = 600
BEING_REBUILT: Final = """
    SELECT objid::bigint FROM pg_locks WHERE locktype = 'advisory' AND classid::bigint = $1
    AND database = (SELECT oid FROM pg_database WHERE datname = current_database())
"""


def drop_generation(head: str, generation: str) -> None:
    """UNLINK frees memory in the background, where DEL of a big set would stop Redis for seconds."""
    if not generation:
        return
    state = f"{head}:{generation}".encode()
    with connection.reaching():
        redis = connection.client()
        if redis.get(head) == generation.encode():
            return
        for index in (state, state + b":buckets"):
            for names in batched((name for name, _ in redis.hscan_iter(index, count=500)), 500, strict=False):
                redis.execute_command("UNLINK", *[state + b":" + name for name in names])
        redis.execute_command("UNLINK", state, state + b":buckets")


def drop(stream: StreamSpec) -> None:
    for head in keys.heads(stream):
        with connection.reaching():
            generation = connection.client().getdel(head)
        drop_generation(head, (generation or b"").decode())


def drop_orphans() -> Iterator[None]:
    """Scan for the keys that a crash or an old snapshot left behind, pausing after each page."""
    with connection.reaching():
        redis = connection.client()
        found = redis.scan_iter(match=f"{keys.namespace()}:{{*", count=1_000)
        for page in batched(found, 1_000, strict=False):
            owners = {key: keys.owner(key.decode()) for key in page}
            tokens = sql.json(list({token for token, _, _ in owners.values()}))
            # In this order: a generation that is neither being built nor, after that, live will never be live.
            streams = sql.rows(
                f"SELECT token, id IN ({BEING_REBUILT}) FROM boards_stream"
                " WHERE token IN (SELECT json_array_elements_text($2::json))",
                sql.lock_class(REBUILD_LOCK),
                tokens,
            )
            building: dict[str, bool] = dict(streams)
            live = {head: (redis.get(head) or b"").decode() for head in {head for _, head, _ in owners.values()}}
            orphans = [
                key
                for key, (token, head, generation) in owners.items()
                if token not in building or (not building[token] and generation not in ("", live[head]))
            ]
            if orphans:
                redis.unlink(*orphans)
            yield


def prune_log() -> None:
    sql.rows(
        f"DELETE FROM boards_streamchange WHERE stream_id NOT IN ({BEING_REBUILT})"
        " AND created_at < now() - make_interval(secs => $2::int)",
        sql.lock_class(REBUILD_LOCK),
        LOG_SECONDS,
    )


def forget_log(stream: StreamSpec, through: int) -> None:
    """Prune one stream's log now, because it holds a name that has been erased."""
    sql.rows(
        f"DELETE FROM boards_streamchange WHERE stream_id NOT IN ({BEING_REBUILT})"
        " AND stream_id = $2 AND counter <= $3",
        sql.lock_class(REBUILD_LOCK),
        stream.id,
        through,
    )
