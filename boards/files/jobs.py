"""The steps of checking, importing and undoing. Each commits its own progress, so any process can take the next."""

from typing import Final

from django.db import transaction

from boards.files import drafts, limits
from boards.files.lines import Line, unpack
from boards.ledger import jobs
from boards.ledger.imports import restore_chunk, void_chunk
from boards.ledger.results import Post, Result
from boards.ledger.submit import Intake
from boards.ledger.write import Write, writing
from boards.models import Job, sql
from boards.models.imports import Import, ImportPart
from boards.models.specs import BoardSpec
from boards.rules.errors import Refusal

REFUSALS = limits.PROBLEMS // 10
PART: Final = "SELECT data FROM boards_importpart WHERE owner_id = $1 AND kind = $2 AND number = $3"


@jobs.handler("import_check")
def check(job: Job) -> bool:
    if draft := Import.objects.filter(id=job.data["import"], state=Import.State.CHECKING).first():
        drafts.check(draft, job)
    return True


@jobs.handler("import_expiry")
def expire(job: Job) -> bool:
    drafts.discard(job.data["import"])
    return True


@jobs.handler("import")
@transaction.atomic
def step(job: Job) -> bool:
    """A correction voids a chunk and writes one in the same transaction, so a small file changes over at once."""
    with writing(job.game_id) as write:
        board = write.game.boards.get(job.board_id or 0)
        current = Import.objects.filter(id=job.data["import"], job_id=job.id).first()
        if board is None or current is None or current.state not in (Import.State.RUNNING, Import.State.UNDOING):
            return True
        undoing, earlier = current.state == Import.State.UNDOING, current.replaces
        own_left = True if earlier else _own_chunk(write, board, current, job)
        if earlier and job.data["earlier"] < earlier.last_number:
            move = restore_chunk if undoing else void_chunk
            job.data["earlier"] = move(write, earlier, job.data["earlier"], f"replaced by import {current.id}")
    earlier_left = bool(earlier and job.data["earlier"] < earlier.last_number)
    # Where attempts are limited, the old rows must be gone before the new ones can count.
    if earlier and not (earlier_left and any(period.attempts for period in board.open_periods)):
        # A second write, because the first remembers the histories that it has read.
        with writing(job.game_id) as write:
            own_left = _own_chunk(write, board, current, job)
    if finished := not (own_left or earlier_left):
        current.state = Import.State.UNDONE if undoing else Import.State.DONE
        current.parts.all().delete()
        if earlier and undoing:
            Import.objects.filter(id=earlier.id).update(state=Import.State.DONE)
    current.save(update_fields=["state", "written", "refused", "refusals", "last_number"])
    jobs.checkpoint(job)
    return finished


def _own_chunk(write: Write, board: BoardSpec, current: Import, job: Job) -> bool:
    """Whether more is left."""
    if current.state == Import.State.UNDOING:
        job.data["own"] = void_chunk(write, current, job.data["own"], f"import {current.id} was undone")
        job.done = min(job.total, job.data["own"] - current.after_number)
        return bool(job.data["own"] < current.last_number)
    for (data,) in sql.rows(PART, current.id, ImportPart.Kind.ROWS.value, job.data["part"]):
        lines = unpack(data)
        for line, answer in zip(lines, Intake(write).take(_posts(board, current, lines)), strict=True):
            if not isinstance(answer, Refusal):
                current.written += 1
                continue
            current.refused += 1
            if len(current.refusals) < REFUSALS:
                current.refusals.append([line.row, str(answer)])
        current.last_number = write.count(board.id).submissions
        job.data["part"] += 1
        job.done += len(lines)
        write.awaited = job.done >= job.total
    return job.done < job.total


def _posts(board: BoardSpec, current: Import, lines: list[Line]) -> list[Post]:
    columns, only, needs_match = board.rules.columns, current.only_period or None, board.rules.keep == "sum"
    scaled = any(column.places for column in columns)
    posts = []
    for line in lines:
        values = (
            [column.text(units) for column, units in zip(columns, line.values, strict=True)] if scaled else line.values
        )
        result = Result(
            line.player,
            values[0],
            list(values[1:]),
            match=f"import-{current.id}-{line.row}" if needs_match else None,
            at=line.at or current.at,
            name=line.name,
            country=line.country,
            attributes=line.attributes,
        )
        posts.append(Post(board.id, result, trusted=True, only_period=only, import_id=current.id))
    return posts
