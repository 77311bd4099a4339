"""Keeps the children of `up` running, and stops them in order."""

import logging
import os
import shutil
import signal
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from django.conf import settings
from django.core.management import CommandError
from prometheus_client.multiprocess import mark_process_dead

from leaderboard_site.running import lifeline
from leaderboard_site.servers.backoff import Backoff
from leaderboard_site.servers.locks import locked, try_lock

logger = logging.getLogger(__name__)

TICK_SECONDS = 0.1


@contextmanager
def only_supervisor(data_dir: Path) -> Iterator[int]:
    """Refuse a second `up`, and wait for a killed one's children to end. Yields a lock for new children to inherit."""
    with (data_dir / "up.lock").open("a") as own:
        if not try_lock(own):
            raise CommandError(
                f"`up` is already running on {data_dir}. Stop it, or give this one another LEADERBOARD_DATA_DIR."
            )
        with locked(data_dir / "children.lock") as inherited:
            yield inherited.fileno()


class Child:
    def __init__(self, name: str, module: str, *arguments: str, inherits: tuple[int, ...] = ()) -> None:
        self.name = name
        self.command = [sys.executable, "-P", "-m", module, *arguments]
        self.inherits = inherits
        self.process: subprocess.Popen[bytes] | None = None
        self.backoff = Backoff()


class Supervisor:
    def __init__(self, children: list[Child], environment: dict[str, str], lock: int) -> None:
        self.children = children
        self.metrics_dir = settings.DATA_DIR / "metrics"
        watched, self.held_open = os.pipe()
        self.inherited = (lock, watched)
        self.environment = {
            **os.environ,
            **environment,
            lifeline.VARIABLE: str(watched),
            "PROMETHEUS_MULTIPROC_DIR": str(self.metrics_dir),
            "PYTHONUNBUFFERED": "1",
        }
        if settings.BASE_DIR != settings.PACKAGE_DIR:  # A checkout is not installed.
            paths = [str(settings.BASE_DIR), os.environ.get("PYTHONPATH")]
            self.environment["PYTHONPATH"] = os.pathsep.join(filter(None, paths))
        self.stopping = False

    def run(self, each_tick: Callable[[], None]) -> None:
        """Return once a signal has asked to stop."""
        for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
            if signal.getsignal(number) != signal.SIG_IGN:  # As under nohup.
                signal.signal(number, self._ask_to_stop)
        for leftovers in (self.metrics_dir, settings.DATA_DIR / "static"):
            shutil.rmtree(leftovers, ignore_errors=True)
        self.metrics_dir.mkdir()
        while not self.stopping:
            each_tick()
            for child in self.children:
                self._keep_running(child)
            time.sleep(TICK_SECONDS)

    def stop(self) -> None:
        running = [(child.name, child.process) for child in self.children if child.process]
        for _, process in running:
            process.terminate()
        deadline = time.monotonic() + lifeline.GRACE_SECONDS
        for name, process in running:
            try:
                process.wait(max(deadline - time.monotonic(), 0))
            except subprocess.TimeoutExpired:
                logger.error("The %s did not stop within %d seconds, and was killed.", name, lifeline.GRACE_SECONDS)
                process.kill()
                process.wait()

    def _ask_to_stop(self, number: int, frame: object) -> None:
        self.stopping = True

    def _keep_running(self, child: Child) -> None:
        if child.process and (code := child.process.poll()) is not None:
            cause = f"signal {-code}" if code < 0 else f"status {code}"
            logger.error("The %s (pid %d) ended with %s; starting another.", child.name, child.process.pid, cause)
            mark_process_dead(child.process.pid, str(self.metrics_dir))  # type: ignore[no-untyped-call]
            child.process = None
        if not child.process and child.backoff.is_due():
            child.backoff.tried()
            # In a session of its own, a child hears of Ctrl-C once, from here, and so drains.
            child.process = subprocess.Popen(
                child.command,
                env=self.environment,
                stdin=subprocess.DEVNULL,
                pass_fds=(*self.inherited, *child.inherits),
                start_new_session=True,
            )
