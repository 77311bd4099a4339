"""The feed by cursor. A cursor that would skip events is refused, and says why."""

import re
from datetime import datetime
from typing import NamedTuple

from msgspec import Struct

from boards.events import runs
from boards.events.runs import Run
from boards.events.telling import Event, tell
from boards.rules import limits, order
from boards.rules.errors import Conflict, Invalid, Refusal

END = "end"
CURSOR = re.compile(r"([0-9]{1,18})-([0-9]{1,18})(?:-([0-9a-f]{1,32})-([0-9]{1,17}))?")


class Gone(Refusal):
    status = 410
    title = "No longer kept"


class EventPage(Struct):
    """`events` is empty only at the end of the feed. Either way, ask next with `cursor`."""

    events: list[Event]
    cursor: str


class Cursor(NamedTuple):
    """The place after one event. Its tag and time show whether a restore has put another event there."""

    game_id: int
    number: int
    tag: str = ""
    written_at: datetime = limits.EARLIEST

    def __str__(self) -> str:
        micros = (self.written_at - limits.EARLIEST) // order.MICROSECOND
        return f"{self.game_id}-{self.number}" + (f"-{self.tag}-{micros}" if self.tag else "")


def read(game_id: int, cursor: str | None, limit: int, live: bool = False) -> EventPage:
    # Read before the events, so that it counts none that they could lack.
    head = runs.head(game_id)
    given = _parsed(game_id, cursor) if cursor and cursor != END else None
    start = given.number if given else head if cursor == END else 0
    found = runs.starting_at(game_id, start, limit)
    if given:
        _check(given, found, head)
    if wanted := runs.after(found, start, limit):
        return EventPage(tell(game_id, wanted, live), str(_after(game_id, wanted[-1])))
    return EventPage([], str(given or (_after(game_id, found[-1]) if found else Cursor(game_id, head))))


def _after(game_id: int, run: Run) -> Cursor:
    return Cursor(game_id, run.last, run.tag, run.created_at)


def _parsed(game_id: int, cursor: str) -> Cursor:
    parts = CURSOR.fullmatch(cursor)
    if parts is None or int(parts[1]) != game_id:
        raise Invalid(f"cursor must be '{END}', or the cursor of an earlier reply to a key of this game")
    return Cursor(game_id, int(parts[2]), parts[3] or "", limits.EARLIEST + int(parts[4] or 0) * order.MICROSECOND)


def _check(cursor: Cursor, found: list[Run], head: int) -> None:
    own = found[0] if found and found[0].number <= cursor.number else None
    if cursor.number > head or (own and own.tag != cursor.tag):
        shared = runs.as_of(cursor.game_id, cursor.number, cursor.written_at)
        how = f"go on with cursor={_after(cursor.game_id, shared)}" if shared else "start again with no cursor"
        raise Conflict(
            f"cursor: the database has been restored from before it, which undid events you have read; {how}"
        )
    if own is None and (found[0].number if found else head + 1) > cursor.number + 1:
        raise Gone("cursor: some events after it are too old to be kept; send no cursor to go on from the oldest")
