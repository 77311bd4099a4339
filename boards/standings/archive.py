"""Reads final standings from Postgres, answering the same questions as a ranking in Redis."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Final, LiteralString

import msgspec

from boards.models import ArchiveBlock, sql
from boards.models.players import NUMBER_MASK, player_key
from boards.rules import ranks
from boards.rules.ranks import Extent, Slice

TOTALS: Final = "SELECT segment, total FROM boards_archivesegment WHERE ranking_id = $1"
TOTAL: Final = f"{TOTALS} AND segment = $2"
IN_SEGMENT: Final = "FROM boards_archiveblock WHERE ranking_id = $1 AND segment = $2"
HOLDING: Final = f"SELECT start {IN_SEGMENT} AND first <= $3 ORDER BY first DESC LIMIT 1"
BLOCKS: Final = f"SELECT start, ahead, better, members {IN_SEGMENT} AND start > $3 AND start < $4 ORDER BY start"
SOME_BLOCKS: Final = f"SELECT start, members {IN_SEGMENT} AND start = ANY($3::int[])"
ENTRIES: Final = (
    "SELECT player_id, member, segments FROM boards_entry WHERE ranking_id = $1 AND player_id = ANY($2::int8[])"
)

_members = msgspec.msgpack.Decoder(list[bytes]).decode


@dataclass(frozen=True, slots=True)
class ArchiveReader:
    game_id: int
    # None reads as an empty table.
    ranking_id: int | None

    async def version(self) -> bytes:
        return b""

    async def around(self, extent: Extent, numbers: Sequence[int]) -> list[Slice | None]:
        members = await self.members(numbers, extent.segment)
        pieces = iter(await self.at_members(extent, [member for member in members if member]))
        return [next(pieces) if member else None for member in members]

    async def at_members(self, extent: Extent, pivots: Sequence[bytes]) -> list[Slice]:
        pieces = []
        for pivot in pivots:
            [(start,)] = await self._rows(HOLDING, extent.segment, pivot) or [(0,)]
            reach = extent.before + extent.count
            near = await self._span(extent.segment, start - reach, start + ArchiveBlock.SIZE + reach)
            pieces.append(ranks.merge([near], pivot, extent.before, extent.count, extent.fill))
        return pieces

    async def at_position(self, extent: Extent, position: int) -> Slice:
        return ranks.cut(await self._span(extent.segment, position, position + extent.count), position, extent.count)

    async def members(self, numbers: Sequence[int], segment: str = "") -> list[bytes | None]:
        rows = await self._rows(ENTRIES, sql.integers([player_key(self.game_id, number) for number in numbers]))
        found = {id & NUMBER_MASK: member for id, member, names in rows if not segment or segment in names.split("\n")}
        return [found.get(number) for number in numbers]

    async def segments(self) -> dict[str, int]:
        return {segment: total for segment, total in await self._rows(TOTALS) if segment}

    async def samples(self, segment: str, count: int) -> list[tuple[int, list[bytes]]]:
        total = await self._total(segment)
        count = min(count, total)
        places = [divmod(n * (total - 1) // max(count - 1, 1), ArchiveBlock.SIZE) for n in range(count)]
        starts = sql.integers([block * ArchiveBlock.SIZE for block, _ in places])
        blocks = {start: _members(packed) for start, packed in await self._rows(SOME_BLOCKS, segment, starts)}
        return [(total, [blocks[block * ArchiveBlock.SIZE][index] for block, index in places])]

    async def _span(self, segment: str, first: int, end: int) -> Slice:
        """The whole blocks that hold these positions."""
        total = await self._total(segment)
        blocks = await self._rows(BLOCKS, segment, first - ArchiveBlock.SIZE, end)
        if not blocks:
            return Slice(total, total, (), 0, 0)
        start, ahead, better, _ = blocks[0]
        return Slice(total, start, tuple(member for block in blocks for member in _members(block[3])), ahead, better)

    async def _total(self, segment: str) -> int:
        return sum(total for _, total in await self._rows(TOTAL, segment))

    async def _rows(self, query: LiteralString, *params: object) -> list[Any]:
        return await sql.in_thread(sql.rows, query, self.ranking_id, *params) if self.ranking_id else []
