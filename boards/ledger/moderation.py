"""Voiding a result, restoring it, and approving one that was held."""

from collections.abc import Mapping, Sequence
from contextlib import suppress

from boards.ledger import history
from boards.ledger.looks import LookChange
from boards.ledger.write import Actor, Write, writing
from boards.models import Submission
from boards.models.loading import shown_before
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
    changed = Submission.objects.filter(board_id=board.id, number__in=numbers)
    changed.update(state=state, reason=reason or None)
    for submission in submissions:
        write.emit("result.voided" if state == VOIDED else "result.accepted", board.id, {"first": submission.number})
    if state == COUNTED:
        waiting = shown_before(changed.filter(profile__isnull=False), board.freezes_at)
        release_profiles(write, board, list(waiting.order_by("number")))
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


def overrule_waiting(write: Write, changes: Mapping[int, Sequence[LookChange]]) -> None:
    """Keep the profile changes that still wait with these players' results from undoing newer ones."""
    boards = [board.id for board in write.game.boards.values() if board.freezes_at or board.rules.screening]
    results = Submission.objects.filter(player_id__in=changes, board_id__in=boards, profile__isnull=False)
    for result in results:
        rest = dict(result.profile or {})
        for change in changes[result.player_id]:
            named = change.get("attributes", {})
            attributes = {name: value for name, value in rest.get("attributes", {}).items() if name not in named}
            rest = {field: value for field, value in rest.items() if field not in change} | {"attributes": attributes}
        Submission.objects.filter(pk=result.pk).update(profile=rest)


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
