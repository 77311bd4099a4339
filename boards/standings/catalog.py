"""Every game's keys, boards and periods, held in memory so that a read needs no Postgres."""

import asyncio
import time
from contextlib import suppress
from threading import Lock

from django.utils import timezone

from boards.batching import shared
from boards.mirror import reads
from boards.models import ApiKey, sql
from boards.models.loading import load_game, site_name
from boards.models.specs import BoardSpec, GameSpec, KeySpec
from boards.rules.errors import Unavailable

POLL_SECONDS = 1
KEY_USE_SECONDS = 10


class Catalog:
    def __init__(self, games: dict[int, GameSpec]) -> None:
        self.games = games
        self.boards: dict[str, BoardSpec] = {b.slug: b for game in games.values() for b in game.boards.values()}
        self.keys: dict[str, KeySpec] = {digest: key for game in games.values() for digest, key in game.keys.items()}


used_keys: set[int] = set()
_loading = Lock()
_catalog: Catalog | None = None
_stamp: object = object()
_checked_at = _renewed_at = float("-inf")


def refresh() -> Catalog:
    """The catalog as Postgres has it now. For synchronous code."""
    global _catalog
    with _loading:
        site_name()
        known = _catalog.games if _catalog else {}
        games = {
            id: known[id] if id in known and known[id].revision == revision else load_game(id, known.get(id))
            for id, revision in sql.rows("SELECT game_id, revision FROM boards_gamecounter ORDER BY game_id")
        }
        if _catalog is None or games != known:
            _catalog = Catalog(games)
        return _catalog


@shared
async def _checked(_: None) -> Catalog | Unavailable:
    global _stamp, _checked_at
    started, stamp = time.monotonic(), object()
    if _catalog:
        with suppress(Unavailable):
            stamp = await reads.settings_stamp()
    if _catalog and stamp == _stamp:
        catalog = _catalog
    else:
        try:
            catalog = await sql.in_thread(refresh)
        except Unavailable as away:
            return _catalog or away
    _stamp, _checked_at = stamp, started
    return catalog


async def current() -> Catalog:
    """The catalog with every change that had been answered before this call, by any process."""
    global _renewed_at
    now = time.monotonic()
    if _catalog and now - _checked_at < reads.LEASE_SECONDS:
        # Renewed early, so that a busy process never waits for it.
        if now - max(_checked_at, _renewed_at) > reads.LEASE_SECONDS / 2:
            _renewed_at = now
            _checked(None)
        return _catalog
    if isinstance(catalog := await _checked(None), Unavailable):
        raise catalog
    return catalog


async def keep_fresh() -> None:
    """Runs for the life of a server process, for the changes that never reached Redis."""
    while True:
        for _ in range(KEY_USE_SECONDS // POLL_SECONDS):
            with suppress(Unavailable):
                await sql.in_thread(refresh)
            await asyncio.sleep(POLL_SECONDS)
        if used_keys:
            with suppress(Unavailable):
                await sql.in_thread(_note_use, [used_keys.pop() for _ in range(len(used_keys))])


def _note_use(key_ids: list[int]) -> None:
    ApiKey.objects.filter(id__in=key_ids).update(last_used_at=timezone.now())
