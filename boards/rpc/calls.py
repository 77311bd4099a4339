"""The calls that have one reply. Each is the JSON API's route of the same purpose."""

from collections.abc import Awaitable, Callable
from typing import Any

from msgspec.structs import asdict

from boards.api import scores, standings
from boards.api.reading import read_fields, read_json
from boards.ledger.results import Result
from boards.rpc import leaderboard_pb2 as pb
from boards.rpc import messages
from boards.rpc.messages import given, row
from boards.rules import limits
from boards.standings.access import Viewer
from boards.standings.top import top as top_page

type Call = Callable[[Viewer, Any], Awaitable[bytes]]


async def submit(viewer: Viewer, request: pb.SubmitRequest) -> bytes:
    viewer.require("submit")
    result = read_json(Result, messages.result_json(request.result))
    return messages.receipt(await scores.post_score(viewer, request.board, result)).SerializeToString()


async def submit_batch(viewer: Viewer, request: pb.SubmitBatchRequest) -> bytes:
    viewer.require("submit")
    # One too many is enough for the batch to be refused.
    batch = scores.RawBatch([messages.result_json(result) for result in request.scores[: limits.BATCH + 1]])
    answers = await scores.post_scores(viewer, request.board, batch)
    return pb.SubmitBatchReply(results=map(messages.outcome, answers.results)).SerializeToString()


async def top(viewer: Viewer, request: pb.TopRequest) -> bytes:
    query = read_fields(standings.TopQuery, given(request))
    view = await query.open(viewer, request.board)
    page = await top_page(view, query.limit, query.offset, query.cursor)
    return page.rendered("protobuf", lambda: messages.top(view, page).SerializeToString())


async def rank(viewer: Viewer, request: pb.RankRequest) -> bytes:
    found = await standings.get_rank(viewer, request.board, read_fields(standings.RankQuery, given(request)))
    return pb.RankReply(**asdict(found) | {"me": row(found.me), "rows": map(row, found.rows)}).SerializeToString()


async def friends(viewer: Viewer, request: pb.FriendsRequest) -> bytes:
    found = await standings.get_friends(viewer, request.board, read_fields(standings.FriendsQuery, given(request)))
    return pb.FriendsReply(period=found.period, rows=map(row, found.rows)).SerializeToString()


CALLS: dict[str, Call] = {"Submit": submit, "SubmitBatch": submit_batch, "Top": top, "Rank": rank, "Friends": friends}
