"""Carries each commit to Redis."""

import logging
import time
from collections.abc import Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import suppress
from typing import Any

from django.dispatch import receiver

from boards import signals
from boards.mirror import connection, keys, repair
from boards.mirror.catch_up import apply_calls
from boards.mirror.items import Change
from boards.mirror.reads import LEASE_SECONDS
from boards.mirror.scripts import COUNT, Call
from boards.models import sql
from boards.models.base import random_tag
from boards.models.specs import StreamSpec
from boards.rules.errors import Unavailable

log = logging.getLogger(__name__)

# A player's number, and the member or values whose rank is wanted.
type Question = tuple[int, bytes]


_LATER = ThreadPoolExecutor(1, "mirror")
_under_way: list[Future[None]] = []


@receiver(signals.committed)
def mirror_commit(changes: Sequence[Change], settings_changed: bool, awaited: bool, **_: Any) -> None:
    """A commit that nobody awaits is mirrored while the next is prepared."""
    if _under_way:
        wait(_under_way[:])
    if awaited or settings_changed:
        _under_way.clear()
        _mirror(changes, settings_changed)
    else:
        _under_way[:] = [_LATER.submit(sql.connected()(_mirror), changes, False)]


def _mirror(changes: Sequence[Change], settings_changed: bool) -> None:
    """The commit stands whatever happens here; the worker repairs what this fails to deliver."""
    try:
        # Profiles go first, so that no reader meets an entry without a name.
        for wanted in (True, False):
            with suppress(Unavailable):
                _apply([change for change in changes if (change.stream.game_id is not None) == wanted])
        if settings_changed:
            with suppress(Unavailable), connection.reaching():
                connection.client().set(keys.settings_stamp(), random_tag())
            time.sleep(LEASE_SECONDS)
        signals.mirrored.send(None, streams={change.stream.id for change in changes})
    except Exception:
        log.exception("A commit was not mirrored to Redis; the worker will catch it up")


def _apply(changes: Sequence[Change]) -> None:
    calls = [(change.stream, call) for change in changes for call in apply_calls(change)]
    if calls:
        replies = connection.run_all([call for _, call in calls])
        for stream in {stream for (stream, _), reply in zip(calls, replies, strict=True) if reply != 1}:
            with suppress(Unavailable):
                repair.heal_if_quick(stream)


def ranks(asked: Sequence[tuple[StreamSpec, int, Sequence[Question]]]) -> list[list[int] | None]:
    """For each stream the rank of each question, or None unless Redis has reached the given version counter."""
    calls = [
        _count_call(stream, shard, counter, some) for stream, counter, some in asked for shard in range(stream.shards)
    ]
    try:
        replies = iter(connection.run_all(calls))
    except Unavailable:
        return [None] * len(asked)
    answers: list[list[int] | None] = []
    for stream, _, _ in asked:
        shards = [next(replies) for _ in range(stream.shards)]
        whole = all(isinstance(counts, list) for counts in shards)
        answers.append([sum(counts) + 1 for counts in zip(*shards, strict=True)] if whole else None)
    return answers


def _count_call(stream: StreamSpec, shard: int, counter: int, questions: Sequence[Question]) -> Call:
    args: list[Any] = [counter]
    for number, bound in questions:
        args += (bound, *keys.address(number, stream.shards)) if number % stream.shards == shard else (bound, b"", b"")
    return Call(COUNT, keys.heads(stream)[shard], args)
