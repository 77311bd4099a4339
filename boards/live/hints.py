"""Tells every process which rankings have changed. A hint may be lost, so feeds also poll."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from threading import Lock
from typing import Any

from channels.layers import get_channel_layer
from django.dispatch import receiver

from boards import background, signals
from boards.mirror.connection import FAILURES
from boards.models.loading import site_name

GATHER_SECONDS = 0.04

_lock = Lock()
_changed: set[int] = set()
_announcing = False


def _group() -> str:
    return f"changes.{site_name()}"


@receiver(signals.mirrored)
def announce(streams: set[int], **_: Any) -> None:
    global _announcing
    with _lock:
        _changed.update(streams)
        if _changed and not _announcing:
            _announcing = True
            background.start(_announce(_group()))


async def _announce(group: str) -> None:
    """The first change goes out at once; those that follow closely share a message."""
    global _announcing
    while True:
        with _lock:
            streams = list(_changed)
            _changed.clear()
            if not streams:
                _announcing = False
                return
        with suppress(*FAILURES):
            await asyncio.wait_for(get_channel_layer().group_send(group, {"streams": streams}), 1)
        await asyncio.sleep(GATHER_SECONDS)


async def listen(heard: Callable[[list[int]], None]) -> None:
    """One subscription for the whole process."""
    layer = get_channel_layer()
    while True:
        with suppress(*FAILURES):
            channel = await layer.new_channel()
            await layer.group_add(_group(), channel)
            while True:
                heard((await layer.receive(channel))["streams"])
        with suppress(*FAILURES):
            await layer.flush()
        await asyncio.sleep(1)
