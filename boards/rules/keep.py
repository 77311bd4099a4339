"""The keep rules: how one player's results in one window fold into an entry."""

from collections.abc import Iterable, Sequence
from typing import Literal

from msgspec import Struct

from boards.rules import order
from boards.rules.columns import Column
from boards.rules.order import Moment

type Keep = Literal["best", "latest", "sum"]


class Tally(Struct, frozen=True, gc=False):
    values: Sequence[int]
    reached: Moment
    # The last result that matters to the rule: any under `latest`, one that was not zero under `sum`.
    last: Moment | None
    results: int


class NeedsHistory(Exception):
    """A backdated result landed where only the player's whole history can tell its effect."""


def add(keep: Keep, columns: Sequence[Column], tally: Tally | None, values: Sequence[int], when: Moment) -> Tally:
    """The tally after one more result, in whatever order results arrive."""
    matters = keep == "latest" or (keep == "sum" and any(values))
    if tally is None:
        return Tally(values, when, when if matters else None, 1)
    results = tally.results + 1
    if keep == "best":
        if (order.encode_values(columns, values), when) < (order.encode_values(columns, tally.values), tally.reached):
            return Tally(values, when, None, results)
        return Tally(tally.values, tally.reached, None, results)
    if keep == "sum":
        last = max(when, tally.last or 0) if matters else tally.last
        total = [a + b for a, b in zip(tally.values, values, strict=True)]
        return Tally(total, min(when, tally.reached) if last is None else last, last, results)
    unchanged = tuple(values) == tuple(tally.values)
    if when > (tally.last or 0):
        return Tally(values, tally.reached if unchanged else when, when, results)
    if unchanged == (when < tally.reached):
        # It may lengthen the closing run of equal results, or it cuts that run short.
        raise NeedsHistory
    return Tally(tally.values, tally.reached, tally.last, results)


def fold(keep: Keep, columns: Sequence[Column], history: Iterable[tuple[Moment, Sequence[int]]]) -> Tally | None:
    tally = None
    for when, values in sorted(history):
        tally = add(keep, columns, tally, values, when)
    return tally
