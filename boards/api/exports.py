"""Downloading standings and histories."""

from typing import Any

from django.http import StreamingHttpResponse
from msgspec import Struct

from boards.api import problems
from boards.api.routing import route
from boards.api.standings import ViewQuery
from boards.files import downloads, exports
from boards.files.exports import Format
from boards.files.writing.sheet import Sheet
from boards.standings.access import Viewer, find_board

MEDIA_TYPES = tuple(writer.media_type.partition(";")[0] for writer in exports.WRITERS.values())


class ExportQuery(ViewQuery):
    format: Format = "csv"


class HistoryExportQuery(Struct):
    format: Format = "csv"
    live: bool = False


@route("GET", "/boards/{board}/export", reply=MEDIA_TYPES)
async def export_standings(viewer: Viewer, board: str, query: ExportQuery) -> StreamingHttpResponse:
    """Download a whole table.

    The file shows one moment, and follows the freeze as `top` does. While too many exports run, the answer is 503.
    """
    view = await query.open(viewer, board)
    return await _download(exports.standings(view), query.format, viewer.can("read", view.game.id))


@route("GET", "/boards/{board}/export/history", "admin", reply=MEDIA_TYPES)
async def export_history(viewer: Viewer, board: str, query: HistoryExportQuery) -> StreamingHttpResponse:
    """Download every result of a board.

    Oldest first, with held, voided and replaced results marked. `live=true` adds those that a freeze hides.
    """
    return await _download(exports.results(find_board(viewer, board, "admin"), query.live), query.format, True)


async def _download(sheet: Sheet[Any], format: Format, organiser: bool) -> StreamingHttpResponse:
    response = await downloads.respond(sheet, format, organiser)
    for name, value in problems.HEADERS.items():
        response[name] = value
    return response
