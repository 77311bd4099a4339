"""Pages of a table, by offset or cursor. An unchanged page is the same object, so it is rendered only once."""

from base64 import urlsafe_b64decode, urlsafe_b64encode
from collections.abc import Awaitable, Callable, Hashable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import Any, cast

from boards.batching import shared
from boards.mirror import items
from boards.rules import order
from boards.rules.errors import Invalid, Unavailable
from boards.rules.ranks import Slice
from boards.standings.rows import Row, rows_of
from boards.standings.views import View

REMEMBERED_PAGES = 512
REMEMBERED_ROWS = 100
RENDERINGS = 8
AFTER, BEFORE = b">", b"<"

# A view, a number of rows, and an offset or a decoded cursor.
type Wanted = tuple[View, int, int | bytes]


@dataclass(eq=False)
class Renderable:
    _renderings: dict[Hashable, Any] = field(default_factory=dict, init=False, repr=False)

    def rendered[T](self, form: Hashable, render: Callable[[], T]) -> T:
        """What `render` gave the first time that this form was asked for."""
        if form not in self._renderings:
            if len(self._renderings) >= RENDERINGS:
                return render()
            self._renderings[form] = render()
        return cast(T, self._renderings[form])


@dataclass(eq=False)
class Table(Renderable):
    """The rows alone, which outlast a change of the total."""

    rows: list[Row]
    made_from: object


@dataclass(eq=False)
class Page(Renderable):
    table: Table
    total: int
    # The number of rows above this page.
    start: int
    next: str | None
    previous: str | None
    # Redis is away, and this is the page as it was last seen.
    stale: bool = False

    @property
    def rows(self) -> list[Row]:
        return self.table.rows


def top(view: View, limit: int = 100, offset: int = 0, cursor: str | None = None) -> Awaitable[Page]:
    return _page((view, limit, _decoded(cursor) if cursor else offset))


@lru_cache(maxsize=REMEMBERED_PAGES)
def _last_seen(wanted: Wanted) -> list[Page]:
    return []


@shared
async def _page(wanted: Wanted) -> Page:
    view, limit, _ = wanted
    seen = _last_seen(wanted) if limit <= REMEMBERED_ROWS else []
    last = seen[0] if seen else None
    try:
        piece = await _slice(*wanted)
        profiles = await view.directory.values([order.player_of(member) for member in piece.members])
    except Unavailable:
        if last is None:
            raise
        seen[:] = [last if last.stale else replace(last, stale=True)]
        return seen[0]
    made_from = piece.start, piece.ahead, piece.better, piece.members, profiles
    if last is None or last.table.made_from != made_from:
        table = Table(rows_of(view, piece, [items.unpack_profile(p) if p else None for p in profiles]), made_from)
    elif last.total == piece.total and not last.stale:
        return last
    else:
        table = last.table
    members = piece.members
    following = _encoded(AFTER + members[-1]) if members and piece.start + len(members) < piece.total else None
    previous = _encoded(BEFORE + (members[0] if members else b"\xff")) if piece.start else None
    seen[:] = [Page(table, piece.total, piece.start, following, previous)]
    return seen[0]


async def _slice(view: View, limit: int, where: int | bytes) -> Slice:
    if isinstance(where, int):
        return await view.source.at_position(view.extent(0, limit), where)
    before, pivot = (0, where[1:] + b"\0") if where.startswith(AFTER) else (limit, where[1:])
    return (await view.source.at_members(view.extent(before, limit), [pivot]))[0]


def _encoded(cursor: bytes) -> str:
    return urlsafe_b64encode(cursor).decode().rstrip("=")


def _decoded(cursor: str) -> bytes:
    with suppress(ValueError):
        if len(cursor) <= 200 and (decoded := urlsafe_b64decode(cursor + "==")).startswith((AFTER, BEFORE)):
            return decoded
    raise Invalid("cursor must be the 'next' or 'previous' of an earlier reply")
