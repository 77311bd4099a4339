"""What a server process does as it starts and stops."""

import asyncio

from boards.ledger import commits
from boards.mirror import reads, replicas
from boards.models import sql
from boards.rules.errors import Unavailable
from boards.standings import catalog

_tasks: list[asyncio.Task[None]] = []


async def start() -> None:
    _tasks.append(asyncio.create_task(catalog.keep_fresh()))
    if replicas.configured():
        _tasks.append(asyncio.create_task(replicas.watch()))


async def stop() -> None:
    await commits.drain()
    while _tasks:
        _tasks.pop().cancel()


async def ready() -> list[str]:
    """What keeps the site from serving."""
    try:
        await sql.in_thread(catalog.refresh)
    except Unavailable:
        return ["Postgres does not answer; check DATABASE_URL"]
    try:
        await reads.settings_stamp()
    except Unavailable:
        return ["Redis does not answer; check REDIS_URL"]
    return []
