"""Rate limits. Each process counts the requests of the current second."""

import time
from collections.abc import Hashable

from django.conf import settings

from boards.rules.errors import RateLimited, Unauthorized
from boards.standings.access import Viewer, identify

_second = 0
_counts: dict[Hashable, int] = {}


async def admit(credential: str | None, address: str) -> Viewer:
    """Identify a caller, and count the request against their key or else their address."""
    try:
        viewer = await identify(credential)
    except Unauthorized:
        check_address(address)
        raise
    if viewer.key:
        check_key(viewer.key.id)
    else:
        check_address(address)
    return viewer


def check_address(address: str) -> None:
    if _count(address) > settings.ADDRESS_RATE_LIMIT:
        raise RateLimited(f"one address may make {settings.ADDRESS_RATE_LIMIT:,} requests a second without a key")


def check_key(key_id: int) -> None:
    if _count(key_id) > settings.KEY_RATE_LIMIT:
        raise RateLimited(f"one key may make {settings.KEY_RATE_LIMIT:,} requests a second")


def _count(caller: Hashable) -> int:
    global _second
    if (second := int(time.monotonic())) != _second:
        _second = second
        _counts.clear()
    count = _counts[caller] = _counts.get(caller, 0) + 1
    return count
