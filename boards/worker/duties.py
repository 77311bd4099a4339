"""What the worker does and how often. Each duty has a thread, so a slow one delays no other."""

import logging
from collections.abc import Callable
from threading import Event, Thread
from typing import NamedTuple

from django.conf import settings

from boards import demo, metrics
from boards.events.duties import duties as feed_duties
from boards.ledger import jobs, purge
from boards.mirror import histograms
from boards.models import sql
from boards.rules.errors import Unavailable
from boards.worker import mirrors, periods

log = logging.getLogger(__name__)


class Duty(NamedTuple):
    # It is called again at once if it returns True.
    run: Callable[[], bool | None]
    seconds: float


def duties() -> list[Duty]:
    wanted = [
        Duty(mirrors.check_versions, 1),
        Duty(mirrors.repair_big, 1),
        Duty(mirrors.sweep_small, 1),
        Duty(mirrors.sweep_big, 10),
        Duty(mirrors.drop_orphans, 60),
        Duty(mirrors.refresh_histograms, histograms.REFRESH_SECONDS),
        Duty(periods.tick, 1),
        # Two, so that one long archive does not hold up every other job.
        Duty(run_jobs, 0.5),
        Duty(run_jobs, 0.5),
        Duty(purge.prune, 60),
        *(Duty(*duty) for duty in feed_duties()),
    ]
    if settings.DEMO:
        wanted.append(Duty(demo.trickle, 1))
    return wanted


def run_jobs() -> bool:
    metrics.JOBS.set(jobs.unfinished().count())
    return jobs.run_next()


def start(stop: Event) -> None:
    """The threads are daemons: every duty survives being cut off, as it must survive a crash."""
    for duty in duties():
        Thread(target=_repeat, args=(duty, stop), name=duty.run.__name__, daemon=True).start()


def _repeat(duty: Duty, stop: Event) -> None:
    while not stop.is_set():
        try:
            with sql.connected():
                pause = 0 if duty.run() else duty.seconds
        except Unavailable:
            pause = min(1, duty.seconds)
        except Exception:
            pause = 5
            log.exception("The worker failed at '%s', and will try again in %s s", duty.run.__name__, pause)
        stop.wait(pause)
