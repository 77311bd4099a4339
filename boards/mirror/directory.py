"""Reads a game's players from Redis."""

from collections.abc import Sequence

from boards.mirror import items, keys
from boards.mirror.reads import PER_CALL, Reader
from boards.mirror.scripts import FIND, GET
from boards.rules.profiles import Profile


class Directory(Reader):
    async def find(self, players: Sequence[str]) -> list[tuple[int, Profile] | None]:
        """The number and profile of each of the game's own ids."""
        found: list[tuple[int, Profile] | None] = []
        for start in range(0, len(players), PER_CALL):
            args = [half for player in players[start : start + PER_CALL] for half in keys.id_address(player)]
            reply = await self.ask(FIND, 0, [keys.PER_BUCKET, *args])
            pairs = zip(reply[::2], reply[1::2], strict=True)
            found += [(int(number), items.unpack_profile(profile)) if profile else None for number, profile in pairs]
        return found

    async def profiles(self, numbers: Sequence[int]) -> list[Profile | None]:
        return [items.unpack_profile(value) if value else None for value in await self.values(numbers)]

    async def friends(self, number: int) -> list[str]:
        _, value = await self.ask(GET, 0, [*keys.friends_address(number)])
        return items.unpack_friends(value) if value else []
