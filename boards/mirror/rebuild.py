"""Refills a mirror from Postgres into new keys while writes go on, then switches readers over."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any, Final

from boards.mirror import connection, generations, items, keys
from boards.mirror.catch_up import Gone
from boards.mirror.scripts import FILL, Call
from boards.models import people, sql
from boards.models.players import NUMBER_MASK, player_key
from boards.models.specs import StreamSpec
from boards.rules.order import is_official

# Small enough that Redis is busy for a few milliseconds, and that Lua can unpack one set's arguments.
CHUNK = 2_000
ENTRIES: Final = """
    SELECT player_id, member, segments FROM boards_entry
    WHERE ranking_id = $1 AND player_id > $2 ORDER BY player_id LIMIT $3
"""
PLAYERS: Final = f"""
    SELECT {people.COLUMNS}, nullif(friends, '{{}}') FROM boards_player WHERE id < $1 AND id > $2 ORDER BY id LIMIT $3
"""

# For each shard, the arguments of HSET or ZADD by key.
type Chunk = list[defaultdict[bytes, list[bytes]]]


def rebuild(stream: StreamSpec, progress: Callable[[int], object] = lambda rows: None) -> None:
    """The caller holds the stream's lock.

    The scan takes no snapshot, which would hold back Postgres's clean-up for minutes. Every change in the log
    sets a value outright, so replaying it from the version before the scan ends in the exact state.
    """
    found = sql.rows("SELECT counter, tag FROM boards_stream WHERE id = $1 AND token = $2", stream.id, stream.token)
    if not found:
        raise Gone
    with generations.replacing(stream) as generation:
        _fill(stream, generation, items.version(*found[0]), progress)


def chunks(stream: StreamSpec) -> Iterator[tuple[int, Chunk]]:
    """All that Postgres says the stream holds, with the number of rows in each chunk."""
    after = player_key(stream.game_id or 0, 0)
    while True:
        if stream.game_id is None:
            rows = sql.rows(ENTRIES, stream.ranking_id, after, CHUNK)
        else:
            rows = sql.rows(PLAYERS, player_key(stream.game_id + 1, 0), after, CHUNK // 2)
        if not rows:
            return
        yield len(rows), _entry_chunk(rows, stream.shards) if stream.game_id is None else _player_chunk(rows)
        after = rows[-1][0]


def _fill(stream: StreamSpec, generation: str, version: str, progress: Callable[[int], object]) -> None:
    def calls(previous: str, marker: str, chunk: Chunk) -> list[Call]:
        return [
            Call(FILL, head, [generation, previous, marker, *_flat(groups)])
            for head, groups in zip(keys.heads(stream), chunk, strict=True)
        ]

    nothing: Chunk = [defaultdict(list) for _ in range(stream.shards)]
    # Redis takes in one chunk while the next is read.
    with ThreadPoolExecutor(1) as sender:
        marker = "chunk 0"
        sent: Future[Any] = sender.submit(connection.run, calls("", marker, nothing))
        for index, (count, chunk) in enumerate(chunks(stream), 1):
            following = calls(marker, marker := f"chunk {index}", chunk)
            sent.result()
            sent = sender.submit(connection.run, following)
            progress(count)
        sent.result()
    connection.run(calls(marker, version, nothing))


def _flat(groups: dict[bytes, list[bytes]]) -> list[bytes]:
    flat: list[bytes] = []
    for name, arguments in groups.items():
        flat += (name, b"%d" % len(arguments), *arguments)
    return flat


def _entry_chunk(rows: list[Any], shards: int) -> Chunk:
    chunk: Chunk = [defaultdict(list) for _ in range(shards)]
    for player, member, segments in rows:
        number = player & NUMBER_MASK
        groups = chunk[number % shards]
        bucket, field = keys.address(number, shards)
        groups[bucket] += (field, items.entry_value(member, segments))
        for segment in (b"", *segments.encode().split(b"\n")) if segments else (b"",):
            groups[b"z" + segment] += (b"0", member)
            if not is_official(member):
                groups[b"u" + segment] += (b"0", member)
    return chunk


def _player_chunk(rows: list[Any]) -> Chunk:
    changes: items.Items = [[]]
    for row in rows:
        number, profile = row[0] & NUMBER_MASK, people.person(row).profile
        items.add_profile(changes, number, profile)
        items.add_id(changes, profile.id, number)
        if friends := row[-1]:
            items.add_friends(changes, number, friends)
    groups: defaultdict[bytes, list[bytes]] = defaultdict(list)
    flat = changes[0]
    for bucket, field, value in zip(flat[::3], flat[1::3], flat[2::3], strict=True):
        groups[bucket] += (field, value)
    return [groups]
