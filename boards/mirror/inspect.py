"""Looks for damage that no read or write has touched."""

from collections import Counter
from collections.abc import Iterator
from itertools import batched
from typing import Any

from boards.mirror import connection, keys, repair
from boards.mirror.catch_up import statuses
from boards.mirror.chunks import chunks
from boards.mirror.scripts import SWEEP, Call, Damaged
from boards.models.specs import StreamSpec


def sweep(stream: StreamSpec) -> Iterator[None]:
    """Check every key's size, pausing after each page. A damaged mirror is marked for a rebuild."""
    try:
        for head in keys.heads(stream):
            for index in ("sets", "buckets"):
                cursor = None
                while cursor != b"0":
                    [cursor] = connection.run([Call(SWEEP, head, [index, cursor or b"0"])])
                    yield
    except Damaged as damage:
        repair.condemn(damage)


def exists(stream: StreamSpec) -> bool:
    return all(status.generation for status in statuses(keys.heads(stream)))


def differences(stream: StreamSpec) -> tuple[set[tuple[int, bytes, bytes]], Counter[tuple[int, bytes]]]:
    """The (shard, key, field or member) that Redis lacks or has wrong, and by how much each key's size is off."""
    heads = keys.heads(stream)
    states = [f"{head}:{status.generation}".encode() for head, status in zip(heads, statuses(heads), strict=True)]
    wrong = set()
    sizes: Counter[tuple[int, bytes]] = Counter()
    with connection.reaching():
        redis = connection.client()
        for _, chunk in chunks(stream):
            groups = [(shard, name, pairs) for shard, some in enumerate(chunk) for name, pairs in some.items()]
            pipeline = redis.pipeline(transaction=False)
            for shard, name, pairs in groups:
                command, wanted = ("ZMSCORE", pairs[1::2]) if _is_set(name) else ("HMGET", pairs[::2])
                pipeline.execute_command(command, states[shard] + b":" + name, *wanted)
            for (shard, name, pairs), found in zip(groups, pipeline.execute(), strict=True):
                sizes[shard, name] -= len(found)
                for first, second, actual in zip(pairs[::2], pairs[1::2], found, strict=True):
                    if actual != (0 if _is_set(name) else second):
                        wrong.add((shard, name, second if _is_set(name) else first))
        for shard, state in enumerate(states):
            for name, size in _actual_sizes(redis, state):
                sizes[shard, name] += size
    return wrong, Counter({key: off for key, off in sizes.items() if off})


def _is_set(name: bytes) -> bool:
    return name.startswith((b"z", b"u"))


def _actual_sizes(redis: Any, state: bytes) -> Iterator[tuple[bytes, int]]:
    names = {name for name, _ in redis.hscan_iter(state, count=500) if _is_set(name)}
    names |= {name for name, _ in redis.hscan_iter(state + b":buckets", count=500)}
    for page in batched(names, 500, strict=False):
        pipeline = redis.pipeline(transaction=False)
        for name in page:
            pipeline.execute_command("ZCARD" if _is_set(name) else "HLEN", state + b":" + name)
        yield from zip(page, pipeline.execute(), strict=True)
