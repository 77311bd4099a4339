"""Periods, contests and entrants."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from boards.api.routing import Created, actor, route
from boards.api.scores import Why
from boards.ledger import contests
from boards.ledger.contests import ContestFields
from boards.models import sql
from boards.rules import limits
from boards.standings import periods
from boards.standings.access import Viewer, find_board
from boards.standings.periods import PeriodInfo
from boards.standings.views import find_period

OFFICIAL = {"official": True, "unofficial": False, None: None}


class PeriodsQuery(Struct):
    limit: Annotated[int, Meta(ge=1, le=100)] = 100
    offset: Annotated[int, Meta(ge=0, le=limits.OFFSET)] = 0


class Periods(Struct):
    periods: list[PeriodInfo]


class EntrantChanges(Struct, forbid_unknown_fields=True):
    """By player id. Null takes a player off the list; those not named stay as they are."""

    entrants: Annotated[dict[str, Literal["official", "unofficial"] | None], Meta(max_length=limits.BATCH)]


class EntrantCount(Struct):
    entrants: int


@route("GET", "/boards/{board}/periods", reply=Periods)
async def list_periods(viewer: Viewer, board: str, query: PeriodsQuery) -> Periods:
    """List periods, latest first."""
    found = find_board(viewer, board)
    listed = await sql.in_thread(periods.listed, found, query.limit, query.offset)
    return Periods([periods.info(found, period) for period in listed])


@route("GET", "/boards/{board}/periods/{period}", reply=PeriodInfo)
async def get_period(viewer: Viewer, board: str, period: str) -> PeriodInfo:
    """Read a period's dates and state."""
    found = find_board(viewer, board)
    return periods.info(found, await find_period(found, period))


@route("PUT", "/boards/{board}/periods/{period}", "admin", reply=PeriodInfo, creates=True)
async def put_contest(
    viewer: Viewer, board: str, period: str, body: ContestFields, query: Why
) -> PeriodInfo | Created[PeriodInfo]:
    """Create or change a contest.

    New dates rank it again from the history. From `freezes_at` the whole board hides later results, until
    `freezes_at: null` lifts the freeze.
    """
    found, by = find_board(viewer, board, "admin"), actor(viewer, query.reason)
    changed, contest, new = await sql.in_thread(contests.put_contest, found.game_id, found.id, period, body, by)
    return Created(periods.info(changed, contest)) if new else periods.info(changed, contest)


@route("DELETE", "/boards/{board}/periods/{period}", "admin")
async def delete_contest(viewer: Viewer, board: str, period: str, query: Why) -> None:
    """Delete a contest. Its results stay in the history."""
    found = find_board(viewer, board, "admin")
    await sql.in_thread(contests.delete_contest, found.game_id, found.id, period, actor(viewer, query.reason))


@route("POST", "/boards/{board}/periods/{period}/reopen", "admin")
async def reopen_period(viewer: Viewer, board: str, period: str, query: Why) -> None:
    """Reopen a final period.

    It is ranked again from the history, takes results for the grace time, and becomes final with a higher revision.
    """
    found = find_board(viewer, board, "admin")
    await sql.in_thread(contests.reopen, found.game_id, found.id, period, actor(viewer, query.reason))


@route("PUT", "/boards/{board}/periods/{period}/entrants", "admin", reply=EntrantCount)
async def put_entrants(viewer: Viewer, board: str, period: str, body: EntrantChanges) -> EntrantCount:
    """Change a contest's entrant list.

    An unofficial entrant is shown, but holds no rank.
    """
    found, wanted = find_board(viewer, board, "admin"), {id: OFFICIAL[kind] for id, kind in body.entrants.items()}
    return EntrantCount(
        await sql.in_thread(contests.set_entrants, found.game_id, found.id, period, wanted, actor(viewer))
    )
