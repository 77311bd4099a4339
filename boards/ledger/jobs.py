"""Work that is too big for a request. A job runs in short steps, and any process may take the next one."""

import logging
import time
from collections.abc import Callable
from datetime import timedelta
from typing import Any, Final

from django.db import connection
from django.db.models import QuerySet
from django.utils import timezone

from boards.models import Job, sql
from boards.rules.errors import Refusal, Unavailable

log = logging.getLogger(__name__)

# Does a little of the job, updates its `data` and `done`, and says whether it is finished.
# A step can be run again after a crash; one that must not repeat calls `checkpoint` in its own transaction.
type Step = Callable[[Job], bool]

HANDLERS: dict[str, Step] = {}
CHECKPOINT: Final = """
    UPDATE boards_job SET (data, done, total, error, run_at, finished_at) = ($2::jsonb, $3, $4, $5, $6, $7)
    WHERE id = $1
"""


def handler(kind: str) -> Callable[[Step], Step]:
    return lambda step: HANDLERS.setdefault(kind, step)


def enqueue(
    game_id: int, kind: str, title: str, board_id: int | None, data: dict[str, Any], total: int = 0, delay: float = 0
) -> Job:
    run_at = timezone.now() + timedelta(seconds=delay)
    return Job.objects.create(
        game_id=game_id, board_id=board_id, kind=kind, title=title, data=data, total=total, run_at=run_at
    )


def unfinished() -> QuerySet[Job]:
    return Job.objects.filter(finished_at=None)


def checkpoint(job: Job) -> None:
    sql.rows(CHECKPOINT, job.id, sql.json(job.data), job.done, job.total, job.error, job.run_at, job.finished_at)


def advance(job_id: int, seconds: float) -> bool:
    """Work on a job for about this long. False if it is finished, or another process has it."""
    with sql.exclusive("job", job_id) as mine:
        job = unfinished().filter(id=job_id).first() if mine else None
        if job is None:
            return False
        deadline = time.monotonic() + seconds
        while _step(job) and time.monotonic() < deadline:
            pass
        return True


def run_next() -> bool:
    """Give the job that has waited longest a turn, and say whether there was one."""
    due = unfinished().filter(run_at__lte=timezone.now()).order_by("run_at").values_list("id", flat=True)
    return any(advance(job_id, 0.5) for job_id in due[:20])


def hurry(board_id: int, seconds: float = 2) -> None:
    """Do a board's refolds in the request that caused them, so that a small board is right when it is answered."""
    deadline = time.monotonic() + seconds
    waiting = unfinished().filter(board_id=board_id, kind__in=("refold", "thaw"), error="").order_by("id")
    while not connection.in_atomic_block and time.monotonic() < deadline and (job := waiting.first()):
        if not advance(job.id, 0):
            time.sleep(0.02)


def _step(job: Job) -> bool:
    """Whether there is more to do at once."""
    pause = 0
    try:
        finished, job.error = HANDLERS[job.kind](job), ""
    except sql.AWAY:
        raise
    except Exception as error:
        job.refresh_from_db()
        finished = isinstance(error, Refusal) and not isinstance(error, Unavailable)
        job.error, pause = str(error) or type(error).__name__, 1 if isinstance(error, Refusal) else 30
        if not isinstance(error, Refusal):
            log.exception("The job '%s' failed and will be tried again in %s s", job.title, pause)
    job.run_at = timezone.now() + timedelta(seconds=pause)
    job.finished_at = job.run_at if finished else None
    checkpoint(job)
    return not finished and not pause
