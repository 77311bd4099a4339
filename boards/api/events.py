"""The event feed: all that has happened in a game, in order."""

from typing import Annotated

from msgspec import Meta, Struct

from boards.api.routing import route
from boards.events import feed
from boards.events.feed import EventPage
from boards.models import sql
from boards.rules import limits
from boards.standings.access import Viewer


class EventsQuery(Struct):
    cursor: Annotated[str, Meta(description="From the last reply; none for the oldest event, `end` for now.")] = ""
    limit: Annotated[int, Meta(ge=1, le=limits.PAGE_ROWS)] = limits.PAGE_ROWS
    live: Annotated[bool, Meta(description="Include what a freeze hides. Needs the admin scope.")] = False


@route("GET", "/events", "read", reply=EventPage)
async def list_events(viewer: Viewer, query: EventsQuery) -> EventPage:
    """Read the game's events, oldest first.

    A cursor never skips an event in silence: one that is older than the feed gets 410, and one from before the
    database was restored gets 409.
    """
    if query.live:
        viewer.require("admin")
    return await sql.in_thread(feed.read, viewer.game.id, query.cursor, query.limit, query.live)
