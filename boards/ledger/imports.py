"""Voiding and restoring the results of one import, a chunk at a time."""

from django.db.models import QuerySet

from boards.ledger.moderation import set_state
from boards.ledger.write import Write
from boards.models import Submission
from boards.models.imports import Import
from boards.rules.selection import COUNTED, VOIDED

CHUNK = 2_000


def results_of(done: Import, after: int, last: int) -> QuerySet[Submission]:
    """Those within a range of numbers. One that an admin has since replaced is no longer the import's."""
    found = Submission.objects.filter(board_id=done.board_id or 0, number__gt=after, number__lte=last)
    return found.filter(import_id=done.id, replaced_at=None).order_by("number")


def void_chunk(write: Write, done: Import, after: int, reason: str) -> int:
    """Returns the `after` of the next call. The work is finished when that reaches the import's last number."""
    found = results_of(done, after, after + CHUNK).exclude(state=VOIDED)
    set_state(write, write.board(done.board_id or 0), list(found), VOIDED, reason)
    return after + CHUNK


def restore_chunk(write: Write, done: Import, after: int, reason: str) -> int:
    """The reverse, for results voided with this reason. Those that a moderator voided stay so."""
    found = results_of(done, after, after + CHUNK).filter(state=VOIDED, reason=reason)
    set_state(write, write.board(done.board_id or 0), list(found), COUNTED)
    return after + CHUNK
