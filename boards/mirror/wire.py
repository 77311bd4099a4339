"""Sends many commands at once, and returns each reply or error in its place.

For one server this uses redis-py's connection directly, at a fraction of the cost of its pipeline.
"""

from collections.abc import Sequence
from contextlib import suppress
from threading import local
from typing import Any
from weakref import WeakKeyDictionary

import hiredis
import redis
import redis.asyncio

type Command = tuple[Any, ...]

_async_links: WeakKeyDictionary[Any, Any] = WeakKeyDictionary()
_thread = local()


def send(node: Any, commands: Sequence[Command]) -> list[Any]:
    if isinstance(node, redis.RedisCluster):
        cluster: Any = node
        pipeline = cluster.pipeline(transaction=False)
        for command in commands:
            # Without a target, redis-py asks one fixed node where each script's key is, even once that node is dead.
            pipeline.execute_command(*command, target_nodes=cluster.get_node_from_key(command[3]))
        return list(pipeline.execute(raise_on_error=False))
    if getattr(_thread, "node", None) is not node:
        _thread.node, _thread.link = node, _new_link(node)
    # A restart may have closed the link while it was idle.
    with suppress(redis.ConnectionError):
        return _exchange(_thread.link, commands)
    return _exchange(_thread.link, commands)


async def send_async(node: Any, commands: Sequence[Command]) -> list[Any]:
    """One call at a time for each node."""
    if isinstance(node, redis.asyncio.RedisCluster):
        pipeline = node.pipeline(transaction=False)
        for command in commands:
            pipeline.execute_command(*command)
        return list(await pipeline.execute(raise_on_error=False))
    if (link := _async_links.get(node)) is None:
        link = _async_links[node] = _new_link(node)
    with suppress(redis.ConnectionError):
        return await _exchange_async(link, commands)
    return await _exchange_async(link, commands)


def _new_link(node: Any) -> Any:
    return node.connection_pool.connection_class(**node.connection_pool.connection_kwargs)


def _exchange(link: Any, commands: Sequence[Command]) -> list[Any]:
    replies = []
    try:
        link.send_packed_command(_packed(commands), check_health=False)
        for _ in commands:
            try:
                replies.append(link.read_response())
            except redis.ResponseError as error:
                replies.append(error)
    except BaseException:
        link.disconnect()
        raise
    return replies


async def _exchange_async(link: Any, commands: Sequence[Command]) -> list[Any]:
    replies = []
    try:
        await link.send_packed_command(_packed(commands), check_health=False)
        for _ in commands:
            try:
                replies.append(await link.read_response())
            except redis.ResponseError as error:
                replies.append(error)
    except BaseException:
        await link.disconnect(nowait=True)
        raise
    return replies


def _packed(commands: Sequence[Command]) -> list[bytes]:
    return [b"".join(map(hiredis.pack_command, commands))]
