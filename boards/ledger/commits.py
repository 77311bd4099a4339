"""Group commit: requests that arrive while a game's transaction is under way share the next one."""

import logging
from collections.abc import Awaitable, Iterator
from concurrent.futures import ThreadPoolExecutor
from itertools import chain, cycle, islice

from boards import metrics
from boards.batching import Batch, Batcher
from boards.ledger.receipts import Receipt, receipts
from boards.ledger.results import Post
from boards.ledger.submit import submit
from boards.models import sql
from boards.rules import limits
from boards.rules.errors import Refusal

log = logging.getLogger(__name__)

type Answers = list[Receipt | Refusal]

# Each busy lane has one transaction under way, so a game that waits for its lock holds up no other.
WRITERS = ThreadPoolExecutor(8, "commit")
# Requests this big take turns at two lanes, so that one is stored while the other is mirrored and answered.
BIG = 200
_lanes = cycle((0, 1))


def _commit(game_id: int, requests: list[list[Post]]) -> list[Answers | Exception]:
    def posts() -> Iterator[Post]:
        # This runs once the game is locked, so those who came while it waited for its turn are taken too.
        if isinstance(requests, Batch):
            requests.top_up()
        yield from chain.from_iterable(requests)

    try:
        outcome = submit(game_id, posts())
    except (*sql.AWAY, Refusal):
        raise
    except Exception as error:
        if len(requests) == 1:
            return [error]
        log.exception("A shared commit failed; each of its requests is tried alone")
        return [_commit(game_id, [request])[0] for request in requests]
    metrics.BATCH_SIZE.observe(len(outcome.answers))
    answers = iter(receipts(outcome))
    return [list(islice(answers, len(request))) for request in requests]


_queue: Batcher[tuple[int, int], list[Post], Answers] = Batcher(
    lambda lane, requests: sql.in_thread(_commit, lane[0], requests, threads=WRITERS),
    most=limits.BATCH,
    backlog=limits.QUEUED_RESULTS,
)


def post(game_id: int, posts: list[Post]) -> Awaitable[Answers]:
    """Resolves once Postgres has committed the results."""
    return _queue((game_id, next(_lanes) if len(posts) >= BIG else 0), posts, max(1, len(posts)))


async def drain() -> None:
    await _queue.drain()
