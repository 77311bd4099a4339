"""Moves each board on with the clock."""

from contextlib import suppress

from django.utils import timezone

from boards.ledger import clock, movement
from boards.rules.errors import Refusal
from boards.standings import catalog


def tick() -> None:
    for board in catalog.refresh().boards.values():
        now = timezone.now()
        # A board may be deleted meanwhile, or Redis be away; neither must hold up the others.
        with suppress(Refusal):
            if periods := movement.due(board, now):
                movement.mark(board, periods, now)
        with suppress(Refusal):
            if clock.is_due(board, now):
                clock.advance(board.game_id, board.id)
