"""The choices of period and segment above a table."""

from contextlib import suppress
from datetime import UTC, datetime
from typing import NamedTuple

from anyascii import anyascii

from boards.pages import labels, markup
from boards.pages.places import Place
from boards.rules.errors import Unavailable
from boards.standings import views
from boards.standings.views import View

PAST_PERIODS = 8
# Room for every country. Of a segment with more values, the smaller ones are reached by address.
SEGMENT_VALUES = 300


class Option(NamedTuple):
    label: str
    value: str
    url: str
    current: bool
    note: str = ""
    flag: str = ""


class Menu(NamedTuple):
    label: str
    options: list[Option]
    current: bool = False


def periods(view: View, place: Place, page: str = "") -> list[Menu]:
    board, now, key = view.board, datetime.now(UTC), view.period.key

    def option(label: str, value: str, current: bool) -> Option:
        return Option(label, value, place.url(page, period=value), current)

    ends = {period: period.ends_at for period in board.periods.values() if period.ends_at and period.ends_at <= now}
    groups = {
        "Contests": [contest for contest in board.contests if contest not in ends],
        "Past": sorted(ends, key=ends.__getitem__, reverse=True)[:PAST_PERIODS],
    }
    rules = board.schedules.values()
    menus = [Menu("Now", [option(labels.schedule(r), r.name, board.window(r, now).key == key) for r in rules])]
    for label, group in groups.items():
        menus.append(Menu(label, [option(labels.period(board, one), one.key, one.key == key) for one in group]))
    return [menu for menu in menus if menu.options]


async def segments(view: View, place: Place) -> list[Menu]:
    """One menu for each of the board's segments that has players."""
    sizes: dict[str, int] = {}
    with suppress(Unavailable):
        sizes = await views.segments(view)
    if view.segment:
        sizes.setdefault(view.segment, 0)
    menus = []
    for name in view.board.rules.segments:
        values = sorted((one for one in sizes if one.startswith(f"{name}:")), key=lambda one: -sizes[one])
        options = [
            Option(
                labels.segment(value),
                value,
                place.url(segment=value),
                value == view.segment,
                f"{sizes[value]:,}",
                markup.flag(value[-2:], described=False) if name == "country" else "",
            )
            for value in sorted(values[:SEGMENT_VALUES], key=lambda one: anyascii(labels.segment(one)).lower())
        ]
        if options:
            menus.append(Menu(labels.words(name), options, view.segment.startswith(f"{name}:")))
    return menus
