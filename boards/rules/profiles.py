"""How a player appears on a board."""

from collections.abc import Sequence

from msgspec import Struct


class Look(Struct, frozen=True, array_like=True, omit_defaults=True):
    name: str = ""
    country: str = ""
    avatar: str = ""
    attributes: dict[str, str] = {}

    def segments(self, names: Sequence[str]) -> str:
        """The segments of a board that the player is in, one to a line."""
        lines = ""
        for name in names:
            if value := self.country if name == "country" else self.attributes.get(name):
                lines += f"\n{name}:{value}"
        return lines[1:]


class Profile(Struct, frozen=True, array_like=True, omit_defaults=True):
    id: str
    look: Look
    banned: bool = False
    token_epoch: int = 0
    # By board id: the look that a frozen board keeps until its freeze is lifted.
    pins: dict[int, Look] = {}

    def look_on(self, board_id: int) -> Look:
        return self.pins.get(board_id, self.look)
