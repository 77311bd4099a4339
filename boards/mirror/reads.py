"""What every read of a mirror shares: the choice of server, and repair when it finds damage."""

import asyncio
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any

from boards.batching import shared
from boards.mirror import connection, keys, repair, replicas
from boards.mirror.scripts import GET, Call, Damaged, Script
from boards.models import sql
from boards.models.base import random_tag
from boards.models.specs import StreamSpec

# Apart from the other threads, so that repairs after a flush cannot hold up writes.
REPAIRERS = ThreadPoolExecutor(2, "repair")
PER_CALL = 1_000
# A process trusts the settings stamp for this long, and a change of settings waits this long before it is answered.
LEASE_SECONDS = 0.02


def _repair(stream: StreamSpec, head: str, generation: str) -> bool:
    repair.condemn(Damaged(head, generation))
    return repair.heal_if_quick(stream)


@shared
async def _repaired(damage: tuple[StreamSpec, str, str]) -> bool:
    return await sql.in_thread(_repair, *damage, threads=REPAIRERS)


async def settings_stamp() -> bytes:
    """Changes whenever a key, board or period does."""
    with connection.reaching():
        redis, key, new = connection.async_client(), keys.settings_stamp(), random_tag().encode()
        # A missing stamp is replaced, or a change between two flushes would go unnoticed.
        stamp: bytes = await redis.get(key) or await redis.set(key, new, nx=True, get=True) or new
        return stamp


@dataclass(frozen=True, slots=True)
class Reader:
    stream: StreamSpec
    # Whether a replica, which may lag by a second, will do.
    relaxed: bool = False

    async def ask(self, script: Script, shard: int, args: list[Any]) -> Any:
        call = Call(script, keys.heads(self.stream)[shard], args)
        try:
            return await (replicas.ask if self.relaxed else connection.ask)(call)
        except Damaged as damage:
            if not await _repaired((self.stream, damage.head, damage.generation)):
                raise
        return await connection.ask(call)

    async def ask_all(self, script: Script, args: list[Any]) -> list[Any]:
        if self.stream.shards == 1:
            return [await self.ask(script, 0, args)]
        return await asyncio.gather(*(self.ask(script, shard, args) for shard in range(self.stream.shards)))

    async def version(self) -> bytes:
        return b" ".join(version for (version,) in await self.ask_all(GET, []))

    async def values(self, numbers: Sequence[int]) -> list[bytes]:
        """What is stored for each player; empty for none."""
        shards = self.stream.shards
        if shards == 1:
            return await self._values_in(0, numbers)
        groups: list[list[int]] = [[] for _ in range(shards)]
        for number in numbers:
            groups[number % shards].append(number)
        found = list(map(iter, await asyncio.gather(*map(self._values_in, range(shards), groups, strict=True))))
        return [next(found[number % shards]) for number in numbers]

    async def _values_in(self, shard: int, numbers: Sequence[int]) -> list[bytes]:
        found: list[bytes] = []
        for start in range(0, len(numbers), PER_CALL):
            found += (
                await self.ask(GET, shard, keys.addresses(numbers[start : start + PER_CALL], self.stream.shards))
            )[1:]
        return found
