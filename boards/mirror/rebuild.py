"""Refills a mirror from Postgres into new keys while writes go on, then switches readers over."""

from collections import defaultdict
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any

from boards.mirror import connection, generations, items, keys
from boards.mirror.catch_up import Gone
from boards.mirror.chunks import Chunk, chunks
from boards.mirror.scripts import FILL, Call
from boards.models import sql
from boards.models.specs import StreamSpec


def rebuild(stream: StreamSpec, progress: Callable[[int], object] = lambda rows: None) -> None:
    """The caller holds the stream's lock.

    The scan takes no snapshot, which would hold back Postgres's clean-up for minutes. Every change in the log
    sets a value outright, so replaying it from the version before the scan ends in the exact state.
    """
    found = sql.rows("SELECT counter, tag FROM boards_stream WHERE id = $1 AND token = $2", stream.id, stream.token)
    if not found:
        raise Gone
    with generations.replacing(stream) as generation:
        _fill(stream, generation, items.version(*found[0]), progress)


def _fill(stream: StreamSpec, generation: str, version: str, progress: Callable[[int], object]) -> None:
    def calls(previous: str, marker: str, chunk: Chunk) -> list[Call]:
        return [
            Call(FILL, head, [generation, previous, marker, groups])
            for head, groups in zip(keys.heads(stream), chunk, strict=True)
        ]

    nothing: Chunk = [defaultdict(list) for _ in range(stream.shards)]
    # Redis takes in one chunk while the next is read.
    with ThreadPoolExecutor(1) as sender:
        marker = "chunk 0"
        sent: Future[Any] = sender.submit(connection.run, calls("", marker, nothing))
        for index, (count, chunk) in enumerate(chunks(stream), 1):
            following = calls(marker, marker := f"chunk {index}", chunk)
            sent.result()
            sent = sender.submit(connection.run, following)
            progress(count)
        sent.result()
    connection.run(calls(marker, version, nothing))
