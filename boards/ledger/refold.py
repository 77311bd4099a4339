"""Jobs that fold a new ranking from the history, and that release what a freeze held back."""

from typing import Final

from boards.ledger import jobs, rankings
from boards.ledger.entries import Target, targets
from boards.ledger.moderation import release_profiles
from boards.ledger.write import Write, writing
from boards.models import Job, Player, Ranking, Submission, sql
from boards.models.loading import shown_before
from boards.models.players import player_key
from boards.rules import limits
from boards.rules.selection import COUNTED

# The game is locked for one chunk at a time.
CHUNK = 500
EARLIER: Final = """
    SELECT number, received_at, at, state, player_id FROM boards_submission
    WHERE board_id = $1 AND number < $2 ORDER BY number DESC LIMIT $3
"""


@jobs.handler("refold")
def refold(job: Job) -> bool:
    """Walks back from the newest result. Writes reach the ranking meanwhile, so it is whole when the walk ends."""
    with writing(job.game_id) as write:
        board = write.game.boards.get(job.board_id or 0)
        found = [t for t in targets(board, board.open_periods) if t.ranking.id == job.data["ranking"]] if board else []
        if not found or found[0].ranking.state != "building":
            return True
        if not _fold_chunk(write, found[0], job):
            return False
        Ranking.objects.filter(id=job.data["ranking"]).update(state="ready")
        rankings.reconcile(write, write.reload(found[0].board.id).id)
        return True


def _fold_chunk(write: Write, target: Target, job: Job) -> bool:
    start, end = (
        target.ranking.selection.starts_at or limits.EARLIEST,
        target.ranking.selection.ends_at or limits.LATEST,
    )
    rows = sql.rows(EARLIER, target.board.id, job.data["before"], CHUNK)
    persons = write.players.with_ids(id for _, _, at, state, id in rows if state == COUNTED and start <= at < end)
    slots = write.entries.touch(target.board, persons, [target])
    write.entries.refold(target.board, [slot.person for slot in slots if slot.stored is None], [target])
    if rows:
        job.data["before"] = rows[-1][0]
        job.done = job.total - rows[-1][0] + 1
    # No result is dated much later than it arrived, so nothing earlier can be in the window.
    return len(rows) < CHUNK or rows[-1][1] + limits.CLOCK_SKEW < start


@jobs.handler("thaw")
def thaw(job: Job) -> bool:
    with writing(job.game_id) as write:
        board = write.game.boards.get(job.board_id or 0)
        if board is None:
            return True
        waiting = Submission.objects.filter(board_id=board.id, profile__isnull=False, state=COUNTED)
        if found := list(shown_before(waiting, board.freezes_at).order_by("number")[:CHUNK]):
            release_profiles(write, board, found)
            return False
        return board.frozen(write.now) or unpin(write, board.id)


def unpin(write: Write, board_id: int) -> bool:
    """Forget some of the old looks that a frozen board kept. True once none is left."""
    of_game = player_key(write.game.id, 0), player_key(write.game.id + 1, 0)
    pinned = Player.objects.filter(id__range=of_game, pins__isnull=False, pins__has_key=str(board_id))
    persons = write.players.with_ids(pinned.values_list("id", flat=True)[:CHUNK])
    for person in persons:
        write.players.update(person, pins={id: look for id, look in person.profile.pins.items() if id != board_id})
    return len(persons) < CHUNK
