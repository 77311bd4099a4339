"""Progress bars for imports. They show only in a terminal."""

import sys
import time
from contextlib import closing

from django.core.management import CommandError
from tqdm import tqdm

from boards.ledger import jobs
from boards.models import Job, sql
from boards.models.imports import Import

SETTLE_SECONDS = 600


class Bar:
    def __init__(self, title: str) -> None:
        self._bar = tqdm(desc=title, unit=" rows", unit_scale=True, disable=None, leave=False, smoothing=0.05)

    def __call__(self, done: int, total: int) -> None:
        self._bar.total = max(done, total)
        self._bar.update(done - self._bar.n)

    def close(self) -> None:
        self._bar.close()


def progress_bar(title: str) -> closing[Bar]:
    return closing(Bar(title))


def follow(current: Import, title: str) -> None:
    """Work on the import's job until it is finished. The site's worker may take turns at it."""
    job = Job.objects.get(id=current.job_id or 0)
    try:
        with progress_bar(title) as progress:
            while not job.finished_at:
                with sql.exclusive("job", job.id) as mine:
                    _take_turn(current, job, mine, progress)
    except KeyboardInterrupt:
        print(
            f"Import {current.id} is unfinished. A running site carries on with it; so does this command, run again.",
            file=sys.stderr,
        )
        raise
    jobs.hurry(current.board_id or 0, SETTLE_SECONDS)
    try:
        current.refresh_from_db()
    except Import.DoesNotExist:
        raise CommandError("The board was deleted meanwhile.") from None


def _take_turn(current: Import, job: Job, mine: bool, progress: Bar) -> None:
    """Once the job is this process's, it stays so to the end."""
    while not job.finished_at:
        if mine:
            jobs.advance(job.id, 0.3)
        else:
            time.sleep(0.1)
        job.refresh_from_db()
        progress(job.done, job.total)
        if job.error and (mine or job.finished_at):
            raise CommandError(f"Import {current.id} stopped: {job.error}\nRun the command again to resume.")
        if not mine:
            return
