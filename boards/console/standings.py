"""A board's table, as its organisers see it."""

from django.http import HttpResponse

from boards import background
from boards.console.access import Request, board_view
from boards.console.progress import jobs_under_way
from boards.console.responses import page
from boards.models.members import Role
from boards.models.specs import BoardSpec
from boards.rules.errors import Unavailable
from boards.rules.sentence import sentence
from boards.standings import periods, top, views
from boards.standings.access import Viewer

ROWS = 50
PERIODS_OFFERED = 50


@board_view(Role.SCOREKEEPER)
def table(request: Request, board: BoardSpec) -> HttpResponse:
    asked, seat = request.GET, request.seat
    live = seat.is_admin and asked.get("view") != "public"
    context = {
        "sentence": sentence(board.rules),
        "periods": periods.listed(board, PERIODS_OFFERED),
        "jobs": jobs_under_way(seat),
    }
    try:
        view, shown = background.wait(_read(seat.viewer, board, asked.get("period", ""), asked.get("cursor"), live))
    except Unavailable as refusal:
        return page(request, "standings", **context, waiting=refusal)
    columns = board.rules.columns
    rows = [
        (row, [c.display(value) for c, value in zip(columns, row.values(columns), strict=True)]) for row in shown.rows
    ]
    return page(
        request, "standings", **context, view=view, info=periods.info(board, view.period), shown=shown, rows=rows
    )


async def _read(
    viewer: Viewer, board: BoardSpec, period: str, cursor: str | None, live: bool
) -> tuple[views.View, top.Page]:
    view = await views.open_view(viewer, board, period, live=live)
    return view, await top.top(view, ROWS, cursor=cursor)
