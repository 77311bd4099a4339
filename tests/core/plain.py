"""What a board should show, by plain sorting. It shares no code with the product."""

from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple


@dataclass
class Played:
    player: str
    values: tuple
    at: datetime
    arrival: int
    match: str = ""
    receipt: object = None
    voided: bool = False


class Line(NamedTuple):
    rank: int | None
    player: str
    values: tuple
    reached_at: datetime


def sort_key(orders, values):
    return tuple(-value if order == "desc" else value for order, value in zip(orders, values, strict=True))


def entry(keep, orders, results):
    """One player's values, and the result that first gave them."""
    values = reached = None
    for result in sorted(results, key=lambda result: (result.at, result.arrival)):
        if values is None or keep == "latest":
            after = result.values
        elif keep == "best":
            after = min(values, result.values, key=lambda some: sort_key(orders, some))
        else:
            after = tuple(a + b for a, b in zip(values, result.values, strict=True))
        if after != values:
            values, reached = after, result
    return values, reached


def table(keep, ties, orders, results, unofficial=()):
    by_player = {}
    for result in results:
        by_player.setdefault(result.player, []).append(result)
    entries = [entry(keep, orders, own) for own in by_player.values()]
    entries.sort(key=lambda found: (sort_key(orders, found[0]), found[1].at, found[1].arrival))
    lines, ranked = [], []
    for values, reached in entries:
        rank = None
        if reached.player not in unofficial:
            ranked.append(values)
            rank = len(ranked) if ties == "first" else ranked.index(values) + 1
        lines.append(Line(rank, reached.player, values, reached.at))
    return lines


def would_rank(ties, orders, lines, values):
    mine = sort_key(orders, values)
    others = [sort_key(orders, line.values) for line in lines if line.rank]
    return 1 + sum(other < mine or (other == mine and ties == "first") for other in others)


def neighbours(lines, index, around):
    start = max(0, min(index - around, len(lines) - 2 * around - 1))
    return lines[start : start + 2 * around + 1]
