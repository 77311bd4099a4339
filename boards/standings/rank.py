"""Where one player, or one score, stands."""

from collections.abc import Awaitable, Sequence
from itertools import chain

from msgspec import Struct

from boards.batching import Batcher
from boards.rules import order, ranks
from boards.rules.errors import Forbidden, Invalid, NotFound
from boards.rules.profiles import Profile
from boards.rules.ranks import Slice
from boards.standings.access import Viewer
from boards.standings.rows import Row, rows_of
from boards.standings.views import View

# The same for a player who is unknown and one whose results a freeze hides.
UNRANKED = "player: not ranked in this period and segment"


class Standing(Struct, gc=False):
    period: str
    total: int
    top_percent: float | None
    me: Row
    rows: list[Row]
    final: bool
    frozen: bool
    approximate: bool = False


class Prospect(Struct):
    """Where a new player with these values would stand. `total` counts them too."""

    period: str
    total: int
    rank: int
    top_percent: float


def standing_of(view: View, total: int, me: Row, rows: list[Row]) -> Standing:
    percent = ranks.top_percent(me.rank, total) if me.rank else None
    return Standing(view.period.key, total, percent, me, rows, view.period.final, view.frozen)


async def _standings(asked: tuple[View, int], players: list[str]) -> list[Standing | Exception]:
    """Three calls to Redis answer everyone who is asking about one view."""
    view, around = asked
    found = [one if one and not one[1].banned else None for one in await view.directory.find(players)]
    profiles: dict[int, Profile | None] = dict(filter(None, found))
    wanted = list(profiles)
    pieces = dict(zip(wanted, await view.source.around(view.extent(around, 2 * around + 1, True), wanted), strict=True))
    shown = {me: list(map(order.player_of, piece.members)) for me, piece in pieces.items() if piece}
    if around and (others := list(set(chain.from_iterable(shown.values())) - profiles.keys())):
        profiles.update(zip(others, await view.directory.profiles(others), strict=True))
    answers: list[Standing | Exception] = []
    for one in found:
        if one and (piece := pieces[one[0]]):
            numbers = shown[one[0]]
            rows = rows_of(view, piece, [profiles[number] for number in numbers])
            answers.append(standing_of(view, piece.total, rows[numbers.index(one[0])], rows))
        else:
            answers.append(NotFound(UNRANKED))
    return answers


_batcher: Batcher[tuple[View, int], str, Standing] = Batcher(_standings, most=1_000)


def standing(view: View, player: str, around: int = 0) -> Awaitable[Standing]:
    """Raises NotFound for a player who is not in the view."""
    return _batcher((view, around), player, 2 * around + 1)


async def _entries(view: View, players: list[str]) -> list[tuple[bytes, Row] | Exception]:
    found = await view.directory.find(players)
    numbers = [one[0] for one in found if one]
    members = dict(zip(numbers, await view.source.members(numbers, view.segment), strict=True))
    answers: list[tuple[bytes, Row] | Exception] = []
    for one in found:
        if one and not one[1].banned and (member := members[one[0]]):
            [row] = rows_of(view, Slice(1, 0, (member,), 0, 0), [one[1]], moving=False)
            row.rank, row.position = None, 0
            answers.append((member, row))
        else:
            answers.append(NotFound(UNRANKED))
    return answers


# A player's member and row in a view, without finding out their place.
entry_of: Batcher[View, str, tuple[bytes, Row]] = Batcher(_entries, most=1_000)


async def own_score(viewer: Viewer, view: View) -> Row:
    """A signed-in player's row with every result counted, even during a freeze. It has no rank."""
    if (player := viewer.player_in(view.game.id)) is None:
        raise Forbidden("this needs the player's own token")
    return (await entry_of(view.through_freeze(), player))[1]


async def prospect(view: View, values: Sequence[object]) -> Prospect:
    rules = view.board.rules
    if len(values) != len(rules.columns):
        raise Invalid(f"tiebreakers must have {len(rules.columns) - 1} values, separated by commas")
    fields = ("score", *["tiebreakers"] * (len(values) - 1))
    units = [column.parse(value, field) for column, value, field in zip(rules.columns, values, fields, strict=True)]
    # Where the first to a score wins, a newcomer stands after everyone who has it.
    pivot = order.encode_values(rules.columns, units) + (b"\xff" if rules.ties == "first" else b"")
    [piece] = await view.source.at_members(view.extent(1, 2), [pivot])
    rank = piece.ahead + sum(order.is_official(member) for member in piece.members if member < pivot) + 1
    return Prospect(view.period.key, piece.total + 1, rank, ranks.top_percent(rank, piece.total + 1))
