"""A few players, ranked among themselves."""

from collections.abc import Iterable

from boards.rules.errors import Forbidden
from boards.rules.ranks import Slice
from boards.standings.access import Viewer
from boards.standings.rows import Row, rows_of
from boards.standings.views import View


def check_access(viewer: Viewer, player: str) -> None:
    """A list of friends is private to the player and the game."""
    if viewer.player_in(viewer.game.id) != player:
        viewer.require("read")


async def friends(viewer: Viewer, view: View, player: str) -> list[Row]:
    """The player and the friends that the game has listed for them."""
    check_access(viewer, player)
    if viewer.game_id != view.game.id:
        raise Forbidden("this board belongs to another game")
    [found] = await view.directory.find([player])
    return await among(view, [player, *await view.directory.friends(found[0])]) if found else []


async def among(view: View, players: Iterable[str]) -> list[Row]:
    """Those of the players who are in the view. It shows nothing that the table itself does not."""
    found = await view.directory.find(list(dict.fromkeys(players)))
    profiles = {number: profile for number, profile in filter(None, found) if not profile.banned}
    members = await view.source.members(list(profiles), view.segment)
    ranked = {member: profile for member, profile in zip(members, profiles.values(), strict=True) if member}
    piece = Slice(len(ranked), 0, tuple(sorted(ranked)), 0, 0)
    return rows_of(view, piece, [ranked[member] for member in piece.members], moving=False)
