"""Sends reads to a replica, but only to one that is known to be less than MAX_LAG behind its primary."""

import asyncio
import random
import time
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import urlsplit

from django.conf import settings
from redis.crc import key_slot

from boards.batching import Batcher
from boards.mirror import connection
from boards.mirror.scripts import Call

MAX_LAG = 1.0
CHECK_EVERY = 0.25


@dataclass(eq=False)
class Replica:
    client: Any
    # It is known to hold everything that its primary held at this time.
    current_as_of: float = float("-inf")
    slots: list[range] = field(default_factory=list)


_replicas: dict[str, Replica] = {}
_loop: asyncio.AbstractEventLoop | None = None
_pipeline: Batcher[Replica, Call, Any] = Batcher(
    lambda replica, calls: connection.run_on(replica.client, calls), most=256
)


def configured() -> bool:
    return bool(settings.REDIS_REPLICA_READS if settings.REDIS_CLUSTER else settings.REDIS_REPLICA_URLS)


async def ask(call: Call) -> Any:
    """The reply from a replica, or from the primary when no replica is fit or anything goes wrong."""
    if _loop is asyncio.get_running_loop():
        slot, oldest = key_slot(call.head.encode()), time.monotonic() - MAX_LAG
        fit = [r for r in _replicas.values() if r.current_as_of > oldest and any(slot in some for some in r.slots)]
        if fit:
            with suppress(*connection.FAILURES):
                return await _pipeline(random.choice(fit), call)
    return await connection.ask(call)


async def watch() -> None:
    """Runs for the life of a web process."""
    global _loop
    _loop = asyncio.get_running_loop()
    checks: dict[str, asyncio.Task[None]] = {}
    try:
        while True:
            with suppress(*connection.FAILURES):
                for url, (primary, slots) in (await _topology()).items():
                    if url not in _replicas:
                        options = {"redis_connect_func": _read_only} if settings.REDIS_CLUSTER else {}
                        _replicas[url] = Replica(connection.connect_async(url, False, socket_timeout=0.5, **options))
                    # A replica that hangs must not hold up the check of another.
                    if url not in checks or checks[url].done():
                        checks[url] = asyncio.create_task(_check(_replicas[url], primary, slots))
            await asyncio.sleep(CHECK_EVERY)
    finally:
        _loop = None
        _replicas.clear()


async def _topology() -> dict[str, tuple[dict[str, Any], list[range]]]:
    """For each replica's URL: how to address its primary, and the slots that it serves."""
    if not settings.REDIS_CLUSTER:
        return {url: ({}, [range(16_384)]) for url in settings.REDIS_REPLICA_URLS}
    cluster, seed = connection.async_client(), urlsplit(settings.REDIS_URL)
    login = "".join(seed.netloc.rpartition("@")[:2])
    found: dict[str, tuple[dict[str, Any], list[range]]] = {}
    for (first, last), nodes in (await cluster.cluster_slots()).items():
        if primary := cluster.get_node(*nodes["primary"]):
            for host, port in nodes["replicas"]:
                url = seed._replace(netloc=f"{login}{host}:{port}").geturl()
                found.setdefault(url, ({"target_nodes": primary}, []))[1].append(range(first, last + 1))
    return found


async def _check(replica: Replica, primary: dict[str, Any], slots: list[range]) -> None:
    with suppress(*connection.FAILURES):
        asked_at = time.monotonic()
        ahead = await connection.async_client().execute_command("INFO", "replication", **primary)
        while time.monotonic() - asked_at < MAX_LAG:
            own = await replica.client.info("replication")
            same_history = own["role"] == "slave" and own["master_replid"] == ahead["master_replid"]
            if same_history and own["master_repl_offset"] >= ahead["master_repl_offset"]:
                replica.current_as_of, replica.slots = asked_at, slots
                return
            await asyncio.sleep(0.05)


async def _read_only(link: Any) -> None:
    await link.on_connect()
    await link.send_command("READONLY")
    await link.read_response()
