"""Boards and their rules."""

from msgspec import Struct, structs

from boards.api.routing import Created, actor, route
from boards.api.scores import Why
from boards.ledger import boards
from boards.models import sql
from boards.models.specs import BoardSpec
from boards.rules.board import BoardFields, describe
from boards.rules.sentence import sentence
from boards.standings.access import Viewer, find_board


class Board(BoardFields):
    """A board's rules. `slug` and `sentence` are ignored when sent, so a reply can be changed and sent back."""

    slug: str = ""
    sentence: str = ""


class Boards(Struct):
    boards: list[Board]


def shown(viewer: Viewer, board: BoardSpec) -> Board:
    fields = structs.asdict(describe(board.rules))
    if not viewer.can("admin", board.game_id):
        # A cheat who could read the thresholds would stay just under them.
        del fields["screening"]
    return Board(**fields, slug=board.slug, sentence=sentence(board.rules))


@route("GET", "/boards", "read", reply=Boards)
async def list_boards(viewer: Viewer) -> Boards:
    """List the game's boards."""
    return Boards([shown(viewer, board) for board in viewer.game.boards.values()])


@route("PUT", "/boards/{board}", "admin", reply=Board, creates=True)
async def put_board(viewer: Viewer, board: str, body: Board) -> Board | Created[Board]:
    """Create or change a board.

    Absent fields stay as they are. Once a board has results, a change of schedules, segments or shards ranks them
    again; a change of keep, ties, time zone or the columns' order, kind or places is refused.
    """
    fields = BoardFields(**{name: getattr(body, name) for name in BoardFields.__struct_fields__})
    saved, new = await sql.in_thread(boards.put_board, viewer.game.id, board, fields, actor(viewer))
    return Created(shown(viewer, saved)) if new else shown(viewer, saved)


@route("GET", "/boards/{board}", reply=Board)
async def get_board(viewer: Viewer, board: str) -> Board:
    """Read a board's rules.

    Only an admin key sees `screening`, the anti-cheat rules.
    """
    return shown(viewer, find_board(viewer, board))


@route("DELETE", "/boards/{board}", "admin")
async def delete_board(viewer: Viewer, board: str, query: Why) -> None:
    """Delete a board with all its results."""
    found = find_board(viewer, board, "admin")
    await sql.in_thread(boards.delete_board, found.game_id, found.id, actor(viewer, query.reason))
