"""Translates between protobuf messages and the records of the JSON API."""

from datetime import UTC, datetime, timedelta
from typing import Any

from google.protobuf.message import Message
from grpc import StatusCode
from msgspec import Raw, json
from msgspec.structs import asdict

from boards.api.batches import Failure
from boards.ledger.receipts import Receipt
from boards.live.frames import State, changes
from boards.rpc import leaderboard_pb2 as pb
from boards.standings.rows import Row
from boards.standings.top import Page
from boards.standings.views import View

CODES = {
    401: StatusCode.UNAUTHENTICATED,
    403: StatusCode.PERMISSION_DENIED,
    404: StatusCode.NOT_FOUND,
    409: StatusCode.FAILED_PRECONDITION,
    429: StatusCode.RESOURCE_EXHAUSTED,
    500: StatusCode.INTERNAL,
    503: StatusCode.UNAVAILABLE,
}
EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
# Far outside the times that a result may have, and well inside those that a datetime can hold.
FARTHEST_SECONDS = 10**10


def code(status: int) -> StatusCode:
    return CODES.get(status, StatusCode.INVALID_ARGUMENT)


def given(message: Message) -> dict[str, Any]:
    """The fields that are set, so that the others get the JSON API's defaults."""
    return {field.name: value for field, value in message.ListFields()}


def result_json(result: pb.Result) -> Raw:
    """As JSON, a result passes through the very checks that one sent over HTTP does."""
    fields = given(result)
    for name, plain in (("tiebreakers", list), ("attributes", dict), ("metadata", dict)):
        if name in fields:
            fields[name] = plain(fields[name])
    if "at" in fields:
        seconds = max(-FARTHEST_SECONDS, min(result.at.seconds, FARTHEST_SECONDS))
        fields["at"] = EPOCH + timedelta(seconds=seconds, microseconds=result.at.nanos // 1000)
    return Raw(json.encode(fields))


def receipt(stored: Receipt) -> pb.Receipt:
    return pb.Receipt(**asdict(stored) | {"standings": map(asdict, stored.standings)})


def outcome(answer: Receipt | Failure) -> pb.Outcome:
    if isinstance(answer, Failure):
        return pb.Outcome(error=pb.Error(code=code(answer.error.status).value[0], detail=answer.error.detail))
    return pb.Outcome(receipt=receipt(answer))


def row(shown: Row, delta: str | None = None) -> pb.Row:
    fields = asdict(shown)
    if shown.movement == "new":
        fields.update(movement=None, new_today=True)
    return pb.Row(**fields, delta=delta)


def top(view: View, page: Page) -> pb.TopReply:
    return pb.TopReply(
        period=view.period.key,
        final=view.period.final,
        frozen=view.frozen,
        stale=page.stale,
        total=page.total,
        rows=page.table.rendered("protobuf", lambda: [row(shown) for shown in page.rows]),
        next=page.next,
        previous=page.previous,
    )


class FrameForm:
    """The live hub's frames, serialised once for all who watch a view."""

    def snapshot(self, state: State[bytes]) -> bytes:
        return pb.Frame(version=state.version, snapshot=top(state.view, state.page)).SerializeToString()

    def diff(self, before: State[bytes], after: State[bytes]) -> bytes | None:
        found, column = changes(before, after), after.view.board.rules.columns[0]
        if not (found.rows or found.removed):
            return None
        rows = [row(shown, None if delta is None else column.text(delta)) for shown, delta in found.rows]
        diff = pb.Diff(base=before.version, total=after.page.total, rows=rows, removed=found.removed)
        return pb.Frame(version=after.version, diff=diff).SerializeToString()
