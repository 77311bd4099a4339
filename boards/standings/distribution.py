"""How scores are spread, and the approximate ranks that follow from it."""

import time
from collections.abc import Awaitable
from functools import lru_cache
from typing import NamedTuple

from boards.batching import shared
from boards.mirror import histograms
from boards.rules import order
from boards.rules.histogram import POINTS, Histogram, from_samples
from boards.standings.rank import Standing, entry_of, standing_of
from boards.standings.views import View

REUSE_SECONDS = 2


class _Seen(NamedTuple):
    histogram: Histogram
    version: bytes
    at: float


@lru_cache(maxsize=256)
def _last_seen(view: View) -> list[_Seen]:
    return []


@shared
async def _histogram(view: View) -> Histogram:
    seen, now = _last_seen(view), time.monotonic()
    if seen and seen[0].histogram.total >= histograms.BIG and now - seen[0].at < REUSE_SECONDS:
        return seen[0].histogram
    stream = view.ranking.stream if view.ranking and not view.segment else None
    if stream and (found := await histograms.stored(stream)):
        seen[:] = [_Seen(found, b"kept by the worker", now)]
    elif (version := await view.source.version()) != (seen[0].version if seen else None):
        seen[:] = [_Seen(from_samples(await view.source.samples(view.segment, POINTS)), version, now)]
    return seen[0].histogram


def histogram(view: View) -> Awaitable[Histogram]:
    return _histogram(view)


async def approximate(view: View, player: str) -> Standing:
    """Asks only the player's own shard."""
    member, row = await entry_of(view, player)
    spread = await histogram(view)
    row.position = spread.before(member) + 1
    if order.is_official(member):
        row.rank = spread.before(order.values_part(member)) + 1 if view.board.rules.ties == "shared" else row.position
    standing = standing_of(view, max(spread.total, row.position), row, [row])
    standing.approximate = True
    return standing
