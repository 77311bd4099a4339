"""The HTML of rows. It is written here because a template takes ten times as long, and rows change all the time."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from hashlib import blake2s
from html import escape
from urllib.parse import quote

from django.templatetags.static import static

from boards.models import countries
from boards.standings.rows import Row
from boards.standings.top import Page
from boards.standings.views import View

HUES = 12
LONG_SCORE = 10
MEDALS = {1: "gold", 2: "silver", 3: "bronze"}
INITIAL = re.compile(r"(?<!\w)[^\W\d_]")


def table_rows(view: View, rows: Sequence[Row]) -> dict[str, str]:
    """The HTML of each row by its element's id, which follows the player from place to place."""
    names = Counter(row.name.casefold() for row in rows)
    found = {}
    for row in rows:
        id = f"p-{_digest(row.player).hex()}" if row.player else f"removed-{row.position}"
        others = tiebreakers(view, row)
        found[id] = (
            f'<tr id="{id}" data-position="{row.position}"{_marks(row)}>'
            f'<td class="rank"><b>{rank(row)}</b>{movement(row)}</td>'
            f'<th scope="row">{who(view, row, names[row.name.casefold()] > 1)}</th>'
            f'<td class="score{" long" if len(row.display) > LONG_SCORE else ""}">'
            f"<b>{row.display}</b>{f'<small>{" · ".join(others)}</small>' if others else ''}</td>"
            f"{''.join([f'<td class=extra>{value}</td>' for value in others])}</tr>"
        )
    return found


def rows_of(view: View, page: Page) -> dict[str, str]:
    return page.table.rendered("html rows", lambda: table_rows(view, page.rows))


def body_of(view: View, page: Page) -> str:
    return page.table.rendered("html", lambda: "".join(rows_of(view, page).values()))


def highlight(html: str, player: str, attribute: str = 'aria-current="true"') -> str:
    own = f'data-player="{escape(player)}"'
    return html.replace(own, f"{own} {attribute}")


def line(view: View, row: Row, with_id: bool = False, after: str = "") -> str:
    """A row as an item of a short list."""
    return (
        f'<li{_marks(row)}><span class="rank"><b>{rank(row)}</b></span>{who(view, row, with_id)}'
        f'<span class="score">{row.display}</span>{after}</li>'
    )


def rank(row: Row) -> str:
    return f"{row.rank:,}" if row.rank else '<span title="Unofficial">–<span class="unseen">Unofficial</span></span>'


def movement(row: Row) -> str:
    if not row.movement:
        return ""
    if row.movement == "new":
        return '<span class="move new" title="New today">new</span>'
    way, arrow, places = ("up", "▲", row.movement) if row.movement > 0 else ("down", "▼", -row.movement)
    return f'<span class="move {way}" role="img" aria-label="{way} {places:,} today">{arrow}{places:,}</span>'


def tiebreakers(view: View, row: Row) -> list[str]:
    columns = view.board.rules.columns[1:]
    return [column.display(column.parse(value)) for column, value in zip(columns, row.tiebreakers, strict=True)]


def who(view: View, row: Row, with_id: bool = False) -> str:
    if row.player is None:
        return f'<span class="who removed"><span class="avatar"></span><bdi>{escape(row.name)}</bdi></span>'
    period = view.period.key if view.period.ends_at else ""
    return _who(view.board.slug, period, row.player, row.name, row.country, row.avatar, with_id)


@lru_cache(maxsize=8192)
def _who(slug: str, period: str, player: str, name: str, country: str | None, picture: str | None, id: bool) -> str:
    return (
        f'<a class="who" href="/b/{slug}/player/?id={quote(player, safe="")}{period and f"&amp;period={period}"}">'
        f'{avatar(player, name, picture)}<span class="name"><bdi>{escape(name)}</bdi>'
        f"{f'<small><bdi>{escape(player)}</bdi></small>' if id and player != name else ''}</span>{flag(country)}</a>"
    )


def avatar(player: str, name: str, picture: str | None) -> str:
    hue = _digest(player)[0] % HUES
    if picture:
        image = f'<img src="{escape(picture)}" alt="" loading="lazy" referrerpolicy="no-referrer">'
        return f'<span class="avatar h{hue}">{image}</span>'
    initials = "".join(INITIAL.findall(name)[:2]).upper()[:2] or name[:1]
    return f'<span class="avatar h{hue}" data-initials="{escape(initials)}" aria-hidden="true"></span>'


@lru_cache(maxsize=512)
def flag(country: str | None, described: bool = True) -> str:
    if not country:
        return ""
    name = escape(countries.names()[country]) if described else ""
    return f'<img class="flag" src="{static(f"flags/{country}.svg")}" alt="{name}" title="{name}" loading="lazy">'


def _marks(row: Row) -> str:
    medal = f' class="{MEDALS[row.rank]}"' if row.rank in MEDALS else ""
    return f'{medal} data-player="{escape(row.player)}"' if row.player else medal


def _digest(player: str) -> bytes:
    return blake2s(player.encode(), digest_size=8).digest()
