"""Runs scripts on the primary, one node or a Cluster, from threads and from event loops."""

import asyncio
import logging
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from itertools import starmap
from typing import Any
from weakref import WeakKeyDictionary

import redis
import redis.asyncio
import redis.asyncio.retry
import redis.retry
from django.conf import settings
from redis.backoff import NoBackoff
from redis.exceptions import NoScriptError, RedisClusterException, RedisError

from boards.batching import Batcher
from boards.mirror import wire
from boards.mirror.scripts import Call, Damaged, RedisAway

log = logging.getLogger(__name__)

FAILURES = (RedisError, RedisClusterException, OSError)
OPTIONS: dict[str, Any] = {"socket_timeout": 1.5, "socket_connect_timeout": 1, "protocol": 2}
PAUSE = 1.0

_async_clients: WeakKeyDictionary[asyncio.AbstractEventLoop, Any] = WeakKeyDictionary()
_resting_until = 0.0
_logged_at = float("-inf")


@cache
def client() -> Any:
    # One more try replaces a connection that a restart has closed. Every script may safely run twice.
    retry = redis.retry.Retry(NoBackoff(), 1, (redis.ConnectionError,))
    if settings.REDIS_CLUSTER:
        seeds: list[Any] = list(starmap(redis.cluster.ClusterNode, settings.REDIS_CLUSTER_NODES))
        return redis.RedisCluster.from_url(settings.REDIS_URL, startup_nodes=seeds, retry=retry, **OPTIONS)
    return redis.Redis.from_url(settings.REDIS_URL, retry=retry, **OPTIONS)


def connect_async(url: str, cluster: bool = False, **options: Any) -> Any:
    retry = redis.asyncio.retry.Retry(NoBackoff(), 1, (redis.ConnectionError,))
    if cluster:
        options["startup_nodes"] = list(starmap(redis.asyncio.cluster.ClusterNode, settings.REDIS_CLUSTER_NODES))
    kind = redis.asyncio.RedisCluster if cluster else redis.asyncio.Redis
    return kind.from_url(url, retry=retry, **OPTIONS | options)


def async_client() -> Any:
    loop = asyncio.get_running_loop()
    if loop not in _async_clients:
        _async_clients[loop] = connect_async(settings.REDIS_URL, settings.REDIS_CLUSTER)
    return _async_clients[loop]


@contextmanager
def reaching() -> Iterator[None]:
    """Turns a failure of Redis into RedisAway. After a time-out, calls fail at once for a while."""
    if time.monotonic() < _resting_until:
        raise RedisAway
    try:
        yield
    except FAILURES as error:
        raise _away(error) from error


def run_all(calls: Sequence[Call]) -> list[Any]:
    """The reply to each call, or a Damaged or RedisAway in its place."""
    with reaching():
        replies = wire.send(client(), [call.command() for call in calls])
        if unknown := _unknown(replies):
            again = wire.send(client(), [calls[index].command(send_source=True) for index in unknown])
            for index, reply in zip(unknown, again, strict=True):
                replies[index] = reply
    return list(map(_explained, calls, replies, strict=True))


def run(calls: Sequence[Call]) -> list[Any]:
    return raised(run_all(calls))


async def run_on(node: Any, calls: list[Call]) -> list[Any]:
    """As run_all, from an event loop. One call at a time for each node."""
    replies = await wire.send_async(node, [call.command() for call in calls])
    if unknown := _unknown(replies):
        again = await wire.send_async(node, [calls[index].command(send_source=True) for index in unknown])
        for index, reply in zip(unknown, again, strict=True):
            replies[index] = reply
    return replies


async def _run_on_primary(_: None, calls: list[Call]) -> list[Any]:
    with reaching():
        return list(map(_explained, calls, await run_on(async_client(), calls), strict=True))


# Concurrent reads go down one pipeline.
_pipeline: Batcher[None, Call, Any] = Batcher(_run_on_primary, most=256)


def ask(call: Call) -> asyncio.Future[Any]:
    return _pipeline(None, call)


def raised(replies: list[Any]) -> list[Any]:
    for reply in replies:
        if isinstance(reply, Exception):
            raise reply
    return replies


def _unknown(replies: list[Any]) -> list[int]:
    return [index for index, reply in enumerate(replies) if isinstance(reply, NoScriptError)]


def _explained(call: Call, reply: Any) -> Any:
    if not isinstance(reply, Exception):
        return reply
    words = str(reply).split()
    return Damaged(call.head, words[1]) if words[:1] == ["DAMAGED"] else _away(reply)


def _away(error: Exception) -> RedisAway:
    global _resting_until, _logged_at
    now = time.monotonic()
    # In a Cluster the other primaries may be fine.
    if isinstance(error, redis.TimeoutError) and not settings.REDIS_CLUSTER:
        _resting_until = now + PAUSE
    if now - _logged_at > 10:
        _logged_at = now
        log.warning("Redis failed: %s. Results are still stored; check REDIS_URL and the server's memory.", error)
    return RedisAway()
