"""A result that an organiser types in. Unlike one from a game server, it goes in the audit log."""

from django.db import transaction

from boards.ledger.receipts import Receipt, receipts
from boards.ledger.results import Post, Result
from boards.ledger.submit import Accepted, submit
from boards.ledger.write import Actor, writing
from boards.models.results import public_id
from boards.models.specs import BoardSpec
from boards.rules.errors import Refusal


def enter(board: BoardSpec, result: Result, actor: Actor, may_replace: bool) -> Receipt:
    with transaction.atomic():
        outcome = submit(board.game_id, [Post(board.id, result, actor if may_replace else None, trusted=True)])
        [answer] = outcome.answers
        if isinstance(answer, Accepted) and not answer.duplicate and not answer.stored.revision:
            with writing(board.game_id) as write:
                detail = f"result {public_id(answer.stored.number, answer.stored.nonce)}"
                write.audit(actor, "result.entered", board, write.players.existing(result.player).id, detail)
    [receipt] = receipts(outcome)
    if isinstance(receipt, Refusal):
        raise receipt
    return receipt
