"""Pages of a table, by offset or cursor. An unchanged page is the same object, so it is rendered only once."""

from base64 import urlsafe_b64decode, urlsafe_b64encode
from collections.abc import Awaitable, Callable, Hashable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, NamedTuple, cast

from msgspec import structs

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


class _Seen(NamedTuple):
    view: View
    piece: Slice
    profiles: list[bytes]
    page: Page


@lru_cache(maxsize=REMEMBERED_PAGES)
def _last_seen(*place: Hashable) -> list[_Seen]:
    return []


@shared
async def _page(wanted: Wanted) -> Page:
    view, limit, where = wanted
    # Not by view: any change to the game's settings makes a new one, and the page must still outlast an outage.
    place = view.board.slug, view.source, view.live, view.extent(0, limit), where
    seen = _last_seen(*place) if limit <= REMEMBERED_ROWS else []
    last, stale = seen[0] if seen else None, False
    try:
        piece = await _slice(*wanted)
        profiles = await view.directory.values([order.player_of(member) for member in piece.members])
    except Unavailable:
        if last is None:
            raise
        piece, profiles, stale = last.piece, last.profiles, True
    if last and (last.view, last.profiles) == (view, profiles) and _same_rows(last.piece, piece):
        if (last.page.total, last.page.stale) == (piece.total, stale):
            return last.page
        table = last.page.table
    else:
        table = Table(rows_of(view, piece, [items.unpack_profile(p) if p else None for p in profiles]))
    seen[:] = [_Seen(view, piece, profiles, _paged(table, piece, stale))]
    return seen[0].page


def _same_rows(one: Slice, other: Slice) -> bool:
    return structs.replace(one, total=other.total) == other


def _paged(table: Table, piece: Slice, stale: bool) -> Page:
    members = piece.members
    following = _encoded(AFTER + members[-1]) if members and piece.start + len(members) < piece.total else None
    previous = _encoded(BEFORE + (members[0] if members else b"\xff")) if piece.start else None
    return Page(table, piece.total, piece.start, following, previous, stale)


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
