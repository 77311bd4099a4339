"""Reading a board."""

from collections.abc import Awaitable
from typing import Annotated

from msgspec import Meta, Raw, Struct

from boards.api.routing import encode, route
from boards.rules import limits
from boards.rules.errors import Invalid, Unauthorized
from boards.standings import distribution, friends, rank, top, views
from boards.standings.access import Viewer, find_board
from boards.standings.rows import Row

PlayerId = Annotated[str, Meta(min_length=1, max_length=limits.PLAYER_ID)]


class ViewQuery(Struct, kw_only=True):
    period: Annotated[
        str,
        Meta(
            description="`all-time`, a schedule's name for its current period, a key such as `2027-W01`, or a contest."
        ),
    ] = ""
    segment: Annotated[str, Meta(description="Such as `country:DE`.")] = ""
    live: Annotated[bool, Meta(description="With an admin key, see through a freeze.")] = False

    def open(self, viewer: Viewer, board: str) -> Awaitable[views.View]:
        return views.open_view(viewer, find_board(viewer, board), self.period, self.segment, self.live)


class TopQuery(ViewQuery):
    limit: Annotated[int, Meta(ge=1, le=limits.PAGE_ROWS)] = 100
    offset: Annotated[int, Meta(ge=0, le=limits.OFFSET)] = 0
    cursor: Annotated[str, Meta(description="The `next` or `previous` of another page.")] = ""


class RankQuery(ViewQuery):
    player: PlayerId
    around: Annotated[int, Meta(ge=0, le=limits.AROUND, description="Neighbours on each side.")] = 0
    approximate: Annotated[bool, Meta(description="Estimate from a histogram, asking one shard.")] = False


class FriendsQuery(ViewQuery):
    player: PlayerId


class ProspectQuery(ViewQuery):
    score: str
    tiebreakers: Annotated[str, Meta(description="Separated by commas.")] = ""


class Top(Struct):
    """With `stale`, Redis is away and this is the page as it was last seen."""

    period: str
    final: bool
    frozen: bool
    stale: bool
    total: int
    rows: list[Row]
    next: str | None
    previous: str | None


class Friends(Struct):
    period: str
    rows: list[Row]


class Segments(Struct):
    period: str
    segments: dict[str, int]


@route("GET", "/boards/{board}/top", reply=Top)
async def get_top(viewer: Viewer, board: str, query: TopQuery) -> bytes:
    """Read a page of the table.

    Every depth is equally fast. The default period is the running contest, else the first schedule's current
    period, else the contest that started last.
    """
    if query.cursor and query.offset:
        raise Invalid("give offset or cursor, not both")
    view = await query.open(viewer, board)
    page = await top.top(view, query.limit, query.offset, query.cursor)

    def render() -> bytes:
        rows = Raw(page.table.rendered("json", lambda: encode(page.rows)))
        marks = view.period.key, view.period.final, view.frozen, page.stale
        return encode(Top(*marks, page.total, rows, page.next, page.previous))  # type: ignore[arg-type]

    return page.rendered("json", render)


@route("GET", "/boards/{board}/rank", reply=rank.Standing)
async def get_rank(viewer: Viewer, board: str, query: RankQuery) -> rank.Standing:
    """Read a player's rank, with neighbours.

    `rows` holds 2 × around + 1 rows, at the edges too. A player who is not ranked gets 404.
    """
    view = await query.open(viewer, board)
    if not query.approximate:
        return await rank.standing(view, query.player, query.around)
    if query.around:
        raise Invalid("around must be 0 with approximate")
    return await distribution.approximate(view, query.player)


@route("GET", "/boards/{board}/friends", reply=Friends)
async def get_friends(viewer: Viewer, board: str, query: FriendsQuery) -> Friends:
    """Rank a player among their friends.

    Needs a key, or that player's token.
    """
    friends.check_access(viewer, query.player)
    view = await query.open(viewer, board)
    return Friends(view.period.key, await friends.friends(viewer, view, query.player))


@route("GET", "/boards/{board}/me", reply=Row)
async def get_own_score(viewer: Viewer, board: str, query: ViewQuery) -> Row:
    """Read one's own score, even during a freeze.

    Needs a player token. The row has no rank.
    """
    if viewer.game_id is None:
        raise Unauthorized("send the player's token in the header 'Authorization: Bearer TOKEN'")
    return await rank.own_score(viewer, await query.open(viewer, board))


@route("GET", "/boards/{board}/would-rank", reply=rank.Prospect)
async def get_prospect(viewer: Viewer, board: str, query: ProspectQuery) -> rank.Prospect:
    """Ask where a score would rank, without posting it."""
    tiebreakers = query.tiebreakers.split(",") if query.tiebreakers else []
    return await rank.prospect(await query.open(viewer, board), [query.score, *tiebreakers])


@route("GET", "/boards/{board}/segments", reply=Segments)
async def get_segments(viewer: Viewer, board: str, query: ViewQuery) -> Segments:
    """Count the players in each segment."""
    view = await query.open(viewer, board)
    return Segments(view.period.key, await views.segments(view))
