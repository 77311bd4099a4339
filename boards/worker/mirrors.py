"""Keeps Redis in step with Postgres where no request has done so."""

import time
from contextlib import suppress
from itertools import batched

from boards import metrics, signals
from boards.mirror import cleanup, histograms, inspect, repair
from boards.models import sql
from boards.models.loading import load_streams
from boards.models.specs import StreamSpec
from boards.rules.errors import Unavailable

# A sweep rests this many times as long as it works, so that Redis hardly notices.
SWEEP_REST = 50
# Big streams that need a rebuild or a long replay, which must not hold up the check of the others.
_slow_repairs: dict[StreamSpec, None] = {}


def check_versions() -> None:
    lag = broken = 0
    for some in batched(load_streams(), 200, strict=False):
        for standing in repair.compare(some):
            if not standing.in_step:
                lag += standing.behind or 0
                broken += standing.behind is None
                with suppress(Unavailable):
                    _repair(standing)
    metrics.MIRROR_LAG.set(lag)
    metrics.MIRRORS_BROKEN.set(broken)


def repair_big() -> None:
    for stream in list(_slow_repairs):
        del _slow_repairs[stream]
        with suppress(Unavailable):
            if repair.heal(stream):
                signals.mirrored.send(None, streams={stream.id})


def sweep_small() -> None:
    _sweep("sweep small", load_streams(most=repair.QUICK))


def sweep_big() -> None:
    _sweep("sweep big", load_streams(least=repair.QUICK))


def drop_orphans() -> None:
    with sql.exclusive("orphans") as mine:
        for _ in cleanup.drop_orphans() if mine else ():
            time.sleep(0.2)


def refresh_histograms() -> None:
    for stream in load_streams(least=histograms.BIG):
        if stream.ranking_id is not None:
            with suppress(Unavailable):
                histograms.refresh(stream)


def _sweep(name: str, streams: list[StreamSpec]) -> None:
    """Look for keys that were lost although the version matches."""
    with sql.exclusive(name) as mine:
        for stream in streams if mine else ():
            started = time.monotonic()
            for _ in inspect.sweep(stream):
                time.sleep(min(1, SWEEP_REST * (time.monotonic() - started)))
                started = time.monotonic()


def _repair(standing: repair.Standing) -> None:
    if repair.heal_if_quick(standing.stream):
        signals.mirrored.send(None, streams={standing.stream.id})
    elif standing.size > repair.QUICK:
        _slow_repairs[standing.stream] = None
