"""All that Postgres says a stream holds, in chunks that Redis takes in within a few milliseconds."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any, Final, LiteralString

from boards.mirror import items, keys
from boards.models import people, sql
from boards.models.players import NUMBER_MASK, player_key
from boards.models.specs import StreamSpec
from boards.rules.order import is_official

# Also few enough that Lua can unpack one set's arguments.
CHUNK = 2_000
# Members are sent in sorted runs of this many, which Redis inserts three times as fast as scattered ones.
RUN = 100_000
ENTRIES: Final = """
    SELECT player_id, member, segments FROM boards_entry
    WHERE ranking_id = $1 AND player_id > $2 ORDER BY player_id LIMIT $3
"""
PLAYERS: Final = f"""
    SELECT {people.COLUMNS}, nullif(friends, '{{}}') FROM boards_player WHERE id < $1 AND id > $2 ORDER BY id LIMIT $3
"""

# For each shard, the arguments of HSET or ZADD by key.
type Chunk = list[defaultdict[bytes, list[bytes]]]
# For each shard, members by their entry's segments.
type Run = list[defaultdict[str, list[bytes]]]


def chunks(stream: StreamSpec) -> Iterator[tuple[int, Chunk]]:
    """Each chunk, with the number of rows that were read for it."""
    if stream.game_id is None:
        return _entry_chunks(stream)
    pages = _pages(PLAYERS, player_key(stream.game_id + 1, 0), player_key(stream.game_id, 0), CHUNK // 2)
    return ((len(rows), _player_chunk(rows)) for rows in pages)


def _pages(query: LiteralString, scope: int | None, after: int, size: int) -> Iterator[list[Any]]:
    while rows := sql.rows(query, scope, after, size):
        yield rows
        after = rows[-1][0]


def _entry_chunks(stream: StreamSpec) -> Iterator[tuple[int, Chunk]]:
    """The sorted sets of one run go out between the hashes of the next, so that Redis and Python both stay busy."""
    shards, read = stream.shards, 0
    run: Run = _empty(shards)
    sets: Iterator[Chunk] = iter(())
    for rows in _pages(ENTRIES, stream.ranking_id, 0, CHUNK):
        chunk: Chunk = next(sets, _empty(shards))
        for player, member, segments in rows:
            number = player & NUMBER_MASK
            bucket, field = keys.address(number, shards)
            chunk[number % shards][bucket] += (field, items.entry_value(member, segments))
            run[number % shards][segments].append(member)
        yield len(rows), chunk
        if (read := read + len(rows)) >= RUN:
            yield from ((0, rest) for rest in sets)
            sets, run, read = _set_chunks(run), _empty(shards), 0
    yield from ((0, rest) for some in (sets, _set_chunks(run)) for rest in some)


def _set_chunks(run: Run) -> Iterator[Chunk]:
    chunk: Chunk = _empty(len(run))
    room = CHUNK
    for shard, groups in enumerate(run):
        for name, members in _sets(groups).items():
            members.sort()
            start = 0
            while some := members[start : start + room]:
                pairs = chunk[shard][name] = [b"0"] * (2 * len(some))
                pairs[1::2] = some
                start, room = start + len(some), room - len(some)
                if not room:
                    yield chunk
                    chunk, room = _empty(len(run)), CHUNK
    if room < CHUNK:
        yield chunk


def _sets(groups: dict[str, list[bytes]]) -> dict[bytes, list[bytes]]:
    sets: defaultdict[bytes, list[bytes]] = defaultdict(list)
    for segments, members in groups.items():
        unofficial = [member for member in members if not is_official(member)]
        for segment in (b"", *segments.encode().split(b"\n")) if segments else (b"",):
            sets[b"z" + segment] += members
            sets[b"u" + segment] += unofficial
    return sets


def _player_chunk(rows: list[Any]) -> Chunk:
    changes: items.Items = [[]]
    for row in rows:
        number, profile = row[0] & NUMBER_MASK, people.person(row).profile
        items.add_profile(changes, number, profile)
        items.add_id(changes, profile.id, number)
        if friends := row[-1]:
            items.add_friends(changes, number, friends)
    chunk: Chunk = _empty(1)
    flat = changes[0]
    for bucket, field, value in zip(flat[::3], flat[1::3], flat[2::3], strict=True):
        chunk[0][bucket] += (field, value)
    return chunk


def _empty(shards: int) -> list[defaultdict[Any, list[bytes]]]:
    return [defaultdict(list) for _ in range(shards)]
