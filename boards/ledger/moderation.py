"""Voiding a result, restoring it, and approving one that was held."""

from collections.abc import Sequence
from contextlib import suppress

from boards.ledger import history
from boards.ledger.write import Actor, Write, writing
from boards.models import Submission
from boards.models.specs import BoardSpec
from boards.rules import limits, text
from boards.rules.errors import Conflict, Invalid
from boards.rules.selection import COUNTED, HELD, VOIDED


def void(game_id: int, board_id: int, result_id: str, actor: Actor) -> None:
    _move(game_id, board_id, result_id, actor, "result.voided", (COUNTED, HELD), VOIDED)


def restore(game_id: int, board_id: int, result_id: str, actor: Actor) -> None:
    _move(game_id, board_id, result_id, actor, "result.restored", (VOIDED,), COUNTED)


def approve(game_id: int, board_id: int, result_id: str, actor: Actor) -> None:
    """The result then ranks at its original time."""
    _move(game_id, board_id, result_id, actor, "result.approved", (HELD,), COUNTED)


def set_state(write: Write, board: BoardSpec, submissions: Sequence[Submission], state: int, reason: str = "") -> None:
    """Void or count results, and fold their players again."""
    numbers = [submission.number for submission in submissions]
    for replacement in (submission for submission in submissions if submission.revision):
        # A frozen table may still show the result that this one replaced.
        same = Submission.objects.filter(player_id=replacement.player_id, board_id=board.id, match=replacement.match)
        numbers += same.values_list("number", flat=True)
    Submission.objects.filter(board_id=board.id, number__in=numbers).update(state=state, reason=reason or None)
    for submission in submissions:
        write.emit("result.voided" if state == VOIDED else "result.accepted", board.id, {"first": submission.number})
    if state == COUNTED:
        cutoff = board.freezes_at or limits.LATEST
        release_profiles(write, board, [s for s in submissions if s.profile and s.at < cutoff and not s.revision])
    write.entries.refold(board, write.players.with_ids(submission.player_id for submission in submissions))


def release_profiles(write: Write, board: BoardSpec, submissions: Sequence[Submission]) -> None:
    """Apply the profile changes that waited with these results."""
    write.players.with_ids(submission.player_id for submission in submissions)
    for submission in submissions:
        if (person := write.players.by_id.get(submission.player_id)) and submission.profile:
            # Other attributes may have used up the player's allowance meanwhile.
            with suppress(Invalid):
                write.players.set_look(person, write.players.look_after(person, submission.profile), board.id)
    Submission.objects.filter(board_id=board.id, number__in=[s.number for s in submissions]).update(profile=None)


def _move(
    game_id: int, board_id: int, result_id: str, actor: Actor, action: str, origins: tuple[int, ...], state: int
) -> None:
    text.line("reason", actor.reason, limits.REASON)
    with writing(game_id) as write:
        board, submission = write.board(board_id), history.find(board_id, result_id)
        if submission.replaced_at:
            raise Conflict("id: this result was replaced; act on its replacement")
        if submission.state == state:
            return
        if submission.state not in origins:
            raise Conflict(f"id: this result is {submission.get_state_display()}")
        set_state(write, board, [submission], state, actor.reason if state == VOIDED else "")
        write.audit(actor, action, board, submission.player_id, f"result {result_id}")
