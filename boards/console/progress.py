from boards.console.access import Seat
from boards.ledger import jobs
from boards.models import Job

SHOWN = 10
# Tidying up that changes nothing an organiser can see.
HOUSEKEEPING = ("purge_ranking", "purge_mirror", "import_expiry")


def jobs_under_way(seat: Seat) -> list[Job]:
    """The oldest of the worker's jobs for the seat's board, or else for its whole game."""
    found = jobs.unfinished().filter(game_id=seat.game.id).exclude(kind__in=HOUSEKEEPING).defer("data")
    return list((found.filter(board_id=seat.board.id) if seat.board else found).order_by("id")[:SHOWN])
