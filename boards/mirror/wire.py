"""Sends many commands at once, and returns each reply or error in its place.

For one server this uses redis-py's connection directly, at a fraction of the cost of its pipeline.
"""

from collections.abc import Sequence
from typing import Any
from weakref import WeakKeyDictionary

import hiredis
import redis
import redis.asyncio

type Command = tuple[Any, ...]

_links: WeakKeyDictionary[Any, Any] = WeakKeyDictionary()


def send(node: Any, commands: Sequence[Command]) -> list[Any]:
    if isinstance(node, redis.RedisCluster):
        return list(_pipeline(node, commands).execute(raise_on_error=False))
    link = node.connection_pool.get_connection()
    try:
        link.send_packed_command(_packed(commands))
        replies = []
        for _ in commands:
            try:
                replies.append(link.read_response())
            except redis.ResponseError as error:
                replies.append(error)
        return replies
    except BaseException:
        link.disconnect()
        raise
    finally:
        node.connection_pool.release(link)


async def send_async(node: Any, commands: Sequence[Command]) -> list[Any]:
    """One call at a time for each node."""
    if isinstance(node, redis.asyncio.RedisCluster):
        return list(await _pipeline(node, commands).execute(raise_on_error=False))
    if (link := _links.get(node)) is None:
        link = _links[node] = node.connection_pool.make_connection()
    try:
        return await _exchange(link, commands)
    except redis.ConnectionError:
        # A restart may have closed it while it was idle.
        return await _exchange(link, commands)


async def _exchange(link: Any, commands: Sequence[Command]) -> list[Any]:
    try:
        await link.send_packed_command(_packed(commands), check_health=False)
        replies = []
        for _ in commands:
            try:
                replies.append(await link.read_response())
            except redis.ResponseError as error:
                replies.append(error)
        return replies
    except BaseException:
        await link.disconnect(nowait=True)
        raise


def _packed(commands: Sequence[Command]) -> list[bytes]:
    return [b"".join(map(hiredis.pack_command, commands))]


def _pipeline(node: Any, commands: Sequence[Command]) -> Any:
    pipeline = node.pipeline(transaction=False)
    for command in commands:
        pipeline.execute_command(*command)
    return pipeline
