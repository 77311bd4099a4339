"""Reads one ranking from Redis, merging its shards."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from boards.mirror import items, keys
from boards.mirror.reads import Reader
from boards.mirror.scripts import SAMPLE, SEGMENTS, SLICE
from boards.rules import ranks
from boards.rules.errors import Unavailable
from boards.rules.ranks import Extent, Slice

# A jump in a sharded ranking stops narrowing once it is this close, and reads the rest.
NEAR = 64
TRIES = 20


class RankingReader(Reader):
    async def around(self, extent: Extent, numbers: Sequence[int]) -> list[Slice | None]:
        """The slice at each player; None for one who is not in it."""
        if self.stream.shards == 1:
            return _slices(await self.ask(SLICE, 0, _args(extent, keys.addresses(numbers))))
        found: dict[int, Slice] = {}
        waiting = list(numbers)
        # A player who moves between the two calls is asked about again.
        for _ in range(TRIES):
            members = await self.members(waiting, extent.segment)
            ranked = {number: member for number, member in zip(waiting, members, strict=True) if member}
            pieces = await self.at_members(extent, list(ranked.values()))
            found |= {n: piece for n, piece in zip(ranked, pieces, strict=True) if ranked[n] in piece.members}
            if not (waiting := [number for number in ranked if number not in found]):
                return [found.get(number) for number in numbers]
        raise Unavailable("the player's score keeps changing; try again")

    async def at_members(self, extent: Extent, pivots: Sequence[bytes]) -> list[Slice]:
        """The slice at the place where each member stands or would stand."""
        if self.stream.shards == 1:
            return (await self._each_shard(extent, pivots))[0]
        reach = extent.count if extent.fill else extent.before
        wide = Extent(extent.segment, reach + 1, reach + 1 + extent.count, False, extent.shared)
        return [
            ranks.merge(pieces, pivot, extent.before, extent.count, extent.fill)
            for pivot, *pieces in zip(pivots, *await self._each_shard(wide, pivots), strict=True)
        ]

    async def at_position(self, extent: Extent, position: int) -> Slice:
        if self.stream.shards == 1:
            return _slices(await self.ask(SLICE, 0, _args(extent, [b"@", position])))[0] or ranks.EMPTY
        pivot, at = await self._pivot_near(extent.segment, position)
        reach = Extent(
            extent.segment, max(0, at - position), extent.count + max(0, position - at), False, extent.shared
        )
        [piece] = await self.at_members(reach, [pivot])
        return ranks.cut(piece, position, extent.count)

    async def members(self, numbers: Sequence[int], segment: str = "") -> list[bytes | None]:
        return [items.member_in(value, segment) if value else None for value in await self.values(numbers)]

    async def segments(self) -> dict[str, int]:
        sizes: Counter[str] = Counter()
        for shard in await self.ask_all(SEGMENTS, []):
            sizes.update({name.decode(): size for name, size in shard})
        return sizes

    async def samples(self, segment: str, count: int) -> list[tuple[int, list[bytes]]]:
        """For each shard, its total and members at evenly spaced positions."""
        return [(total, members) for total, members in await self.ask_all(SAMPLE, [segment, count])]

    async def _each_shard(self, extent: Extent, pivots: Sequence[bytes]) -> list[list[Slice]]:
        replies = await self.ask_all(SLICE, _args(extent, [half for pivot in pivots for half in (b">", pivot)]))
        return [[piece or ranks.EMPTY for piece in _slices(reply)] for reply in replies]

    async def _pivot_near(self, segment: str, position: int) -> tuple[bytes, int]:
        """A member close to an overall position, and its own. Each round narrows a range in every shard."""
        if position <= NEAR:
            return b"", 0
        one = Extent(segment, 0, 1)
        high = [pieces[0].total for pieces in await self._each_shard(one, [b""])]
        low = [0] * len(high)
        if position >= sum(high):
            return b"\xff", position
        best, bisect = (b"", 0), False
        while abs(best[1] - position) > NEAR and (left := sum(high) - sum(low)) > 0:
            shard = max(range(len(low)), key=lambda n: high[n] - low[n])
            width = high[shard] - low[shard]
            step = width // 2 if bisect else min(width - 1, max(0, (position - sum(low)) * width // left))
            [found] = _slices(await self.ask(SLICE, shard, _args(one, [b"@", low[shard] + step])))
            if not found or not found.members:
                high[shard] = low[shard] + step
                continue
            starts = [pieces[0].start for pieces in await self._each_shard(one, found.members)]
            off = abs(sum(starts) - position)
            # Interpolation suits evenly filled shards; halving takes over when it stops paying.
            bisect = not bisect and off * 2 > abs(best[1] - position)
            best = min(best, (found.members[0], sum(starts)), key=lambda pivot: abs(pivot[1] - position))
            starts[shard] = low[shard] + step
            if sum(starts) <= position:
                starts[shard] += 1
                low = [min(max(pair), top) for *pair, top in zip(low, starts, high, strict=True)]
            else:
                high = [max(min(pair), bottom) for *pair, bottom in zip(high, starts, low, strict=True)]
        return best


def _args(extent: Extent, anchors: list[Any]) -> list[Any]:
    return [extent.segment, extent.before, extent.count, int(extent.fill), int(extent.shared), *anchors]


def _slices(reply: list[Any]) -> list[Slice | None]:
    total = reply[0]
    return [Slice(total, one[0], tuple(one[3]), one[1], one[2]) if one else None for one in reply[1:]]
