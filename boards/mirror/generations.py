"""Makes room for a new generation of a mirror, and switches readers to it once it is whole."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress

from django.db import transaction

from boards.mirror import cleanup, connection, keys
from boards.mirror.catch_up import catch_up, statuses
from boards.mirror.scripts import CONDEMN, SWITCH, Call, Damaged
from boards.models import sql
from boards.models.base import random_tag
from boards.models.specs import StreamSpec
from boards.rules.errors import Unavailable


@contextmanager
def replacing(stream: StreamSpec) -> Iterator[str]:
    """The name of a generation for the block to fill. The caller holds the stream's lock."""
    heads, generation = keys.heads(stream), random_tag()
    _make_room(heads, generation)
    unused = dict.fromkeys(heads, generation)
    try:
        yield generation
        if waiting := _switch(stream, heads, generation, unused):
            _switch_between_writes(stream, waiting, generation, unused)
    finally:
        with suppress(Unavailable), connection.reaching():
            for head in heads:
                cleanup.drop_generation(head, unused[head])
                connection.client().unlink(_draft(head))


def _draft(head: str) -> str:
    """Names the generation that is being filled, so that the next rebuild can find what a killed one left."""
    return f"{head}:draft"


def _make_room(heads: list[str], generation: str) -> None:
    """Free what nobody can read, so that a repair does not need the ranking's memory twice."""
    for head, live in zip(heads, statuses(heads), strict=True):
        with connection.reaching():
            redis = connection.client()
            if live.generation and not live.version:
                redis.unlink(head)
                cleanup.drop_generation(head, live.generation)
            cleanup.drop_generation(head, (redis.get(_draft(head)) or b"").decode())
            redis.set(_draft(head), generation)


def _switch(stream: StreamSpec, heads: list[str], generation: str, unused: dict[str, str]) -> list[str]:
    """Returns the shards whose live generation is further on. For the others, `unused` gets the one before."""
    catch_up(stream, generation)
    replies = dict(zip(heads, connection.run([Call(SWITCH, head, [generation]) for head in heads]), strict=True))
    unused |= {head: previous.decode() for head, previous in replies.items() if previous is not None}
    return [head for head, previous in replies.items() if previous is None]


def _switch_between_writes(stream: StreamSpec, heads: list[str], generation: str, unused: dict[str, str]) -> None:
    """A busy ranking is always a commit further on, so its writers wait for a moment."""
    catch_up(stream, generation)
    with transaction.atomic():
        sql.rows("SET LOCAL lock_timeout = '10s'")
        sql.rows("SELECT FROM boards_stream WHERE id = $1 FOR SHARE", stream.id)
        # What is still further on now is ahead of Postgres itself, which was restored.
        if ahead := _switch(stream, heads, generation, unused):
            found = zip(ahead, statuses(ahead), strict=True)
            connection.run([Call(CONDEMN, head, [live.generation, ""]) for head, live in found])
            if _switch(stream, ahead, generation, unused):
                raise Damaged
