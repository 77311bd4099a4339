"""Posting and moderating results."""

from typing import Annotated

from msgspec import Meta, Raw, Struct

from boards.api.batches import Failure, answer_each
from boards.api.routing import actor, route
from boards.ledger import commits, moderation
from boards.ledger.receipts import Receipt
from boards.ledger.results import Post, Result
from boards.models import sql
from boards.rules import limits
from boards.rules.errors import Refusal
from boards.standings import history
from boards.standings.access import Viewer, find_board


class ScoreBatch(Struct, forbid_unknown_fields=True):
    scores: Annotated[list[Result], Meta(max_length=limits.BATCH)]


class RawBatch(Struct, forbid_unknown_fields=True):
    scores: list[Raw]


class Receipts(Struct):
    results: list[Receipt | Failure]


class Why(Struct):
    reason: Annotated[str, Meta(max_length=limits.REASON, description="For the audit log.")] = ""


class HistoryQuery(Struct):
    limit: Annotated[int, Meta(ge=1, le=limits.PAGE_ROWS)] = 100
    before: Annotated[int, Meta(ge=1, le=2**53, description="The `next` of the page before.")] | None = None
    player: str | None = None
    state: history.State | None = None
    live: Annotated[bool, Meta(description="Include what a freeze hides.")] = False


async def post_all(viewer: Viewer, board: str, results: list[Result]) -> commits.Answers:
    found = find_board(viewer, board, "submit")
    admin = actor(viewer) if viewer.scope == "admin" else None
    return await commits.post(found.game_id, [Post(found.id, result, admin) for result in results])


@route("POST", "/boards/{board}/scores", "submit", reply=Receipt)
async def post_score(viewer: Viewer, board: str, body: Result) -> Receipt:
    """Post a result.

    The reply comes once Postgres has committed it. With a `match`, a retry never counts twice.
    `rank` is null during a freeze and while Redis is away.
    """
    [answer] = await post_all(viewer, board, [body])
    if isinstance(answer, Refusal):
        raise answer
    return answer


@route("POST", "/boards/{board}/scores/batch", "submit", reply=Receipts, body=ScoreBatch)
async def post_scores(viewer: Viewer, board: str, body: RawBatch) -> Receipts:
    """Post up to 1,000 results.

    They are taken in order, and a bad one fails alone. Ranks are as of the end of the batch.
    """
    find_board(viewer, board, "submit")
    return Receipts(await answer_each("scores", Result, body.scores, lambda good: post_all(viewer, board, good)))


@route("GET", "/boards/{board}/scores", "admin", reply=history.Records)
async def list_scores(viewer: Viewer, board: str, query: HistoryQuery) -> history.Records:
    """List results, newest first.

    `state=held` is the review queue.
    """
    found = find_board(viewer, board, "admin")
    return await sql.in_thread(history.page, found, query.limit, query.before, query.player, query.state, query.live)


@route("DELETE", "/boards/{board}/scores/{id}", "admin")
async def void_score(viewer: Viewer, board: str, id: str, query: Why) -> None:
    """Void a result."""
    found = find_board(viewer, board, "admin")
    await sql.in_thread(moderation.void, found.game_id, found.id, id, actor(viewer, query.reason))


@route("POST", "/boards/{board}/scores/{id}/restore", "admin")
async def restore_score(viewer: Viewer, board: str, id: str, query: Why) -> None:
    """Count a voided result again."""
    found = find_board(viewer, board, "admin")
    await sql.in_thread(moderation.restore, found.game_id, found.id, id, actor(viewer, query.reason))


@route("POST", "/boards/{board}/scores/{id}/approve", "admin")
async def approve_score(viewer: Viewer, board: str, id: str, query: Why) -> None:
    """Approve a held result, which then ranks at its original time."""
    found = find_board(viewer, board, "admin")
    await sql.in_thread(moderation.approve, found.game_id, found.id, id, actor(viewer, query.reason))
