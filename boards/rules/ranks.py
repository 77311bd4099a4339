"""Turning a run of members into ranks, whether it came from one sorted set, many shards or an archive."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import Literal

from msgspec import Struct

from boards.rules.order import is_official, values_part

type Ties = Literal["first", "shared"]


class Slice(Struct, frozen=True, gc=False):
    """Consecutive members of a ranking, and what stands before the first of them."""

    total: int
    start: int
    members: tuple[bytes, ...]
    # Official entries before the first member; and those of them whose values are better, not merely earlier.
    ahead: int
    better: int


class Extent(Struct, frozen=True):
    """Which slice is wanted: `count` members of a segment, from `before` places above some point."""

    segment: str
    before: int
    count: int
    fill: bool = False
    # Whether the slice's `better` is needed.
    shared: bool = False


EMPTY = Slice(0, 0, (), 0, 0)


def ranks(piece: Slice, ties: Ties) -> Iterable[int | None]:
    """The rank of each member. An unofficial entry has none and takes none."""
    if ties == "first" and all(map(is_official, piece.members)):
        return range(piece.ahead + 1, piece.ahead + 1 + len(piece.members))
    return _counted(piece, ties)


def _counted(piece: Slice, ties: Ties) -> Iterator[int | None]:
    ahead, better = piece.ahead, piece.better
    previous = values_part(piece.members[0]) if piece.members else b""
    for member in piece.members:
        if ties == "first" or values_part(member) != previous:
            better, previous = ahead, values_part(member)
        if is_official(member):
            yield better + 1
            ahead += 1
        else:
            yield None


def first_position(position: int, before: int, count: int, total: int, fill: bool) -> tuple[int, int]:
    """Where a run of `count` that begins `before` places above `position` starts, and how long it is.

    With `fill` it slides to stay whole at the edges; without, it is cut there.
    """
    start = position - before
    if fill:
        return max(0, min(start, total - count)), count
    return max(0, start), count + min(0, start)


def merge(pieces: Sequence[Slice], pivot: bytes, before: int, count: int, fill: bool = False) -> Slice:
    """One slice from several, each of which must reach at least one member further up than the result does."""
    everyone = sorted(chain.from_iterable(piece.members for piece in pieces))
    total = sum(piece.total for piece in pieces)
    index, length = first_position(bisect_left(everyone, pivot), before, count, len(everyone), fill)
    members = tuple(everyone[index : index + length])
    if not members:
        return Slice(total, total, (), 0, 0)
    start = ahead = better = 0
    values = values_part(members[0])
    for piece in pieces:
        above = piece.members[: bisect_left(piece.members, members[0])]
        start += piece.start + len(above)
        ahead += piece.ahead + sum(map(is_official, above))
        if piece.members and piece.members[0] < values:
            better += piece.ahead + sum(is_official(member) for member in above if member < values)
        else:
            better += piece.better
    return Slice(total, start, members, ahead, better)


def cut(piece: Slice, position: int, count: int) -> Slice:
    """The part of a slice that starts at an overall position."""
    skipped = max(0, position - piece.start)
    if skipped >= len(piece.members):
        return Slice(piece.total, piece.total, (), 0, 0)
    return merge([piece], piece.members[skipped], 0, count)


def top_percent(rank: int, total: int) -> float:
    """The share of the board at this rank or better, rounded up to a hundredth so that nobody is in the top 0%."""
    return -(-rank * 10_000 // total) / 100
