"""A server that outlives whoever started it, and that any later command can find and stop."""

import os
import signal
import subprocess
import time
from abc import ABC, abstractmethod
from contextlib import suppress
from typing import IO, Any

from django.core.management import CommandError

from leaderboard_site.datadir import DataDir
from leaderboard_site.servers.locks import try_lock

POLL_SECONDS = 0.02


class ServerError(CommandError):
    pass


class Daemon(ABC):
    """The server inherits a lock on its pid file, so it runs exactly as long as that file is locked."""

    name: str
    stop_signal: signal.Signals

    def __init__(self, data: DataDir) -> None:
        self.data = data
        self.pid_file = data.path / f"{self.name}.pid"
        self.log_file = data.path / f"{self.name}.log"
        self.process: subprocess.Popen[bytes] | None = None

    @abstractmethod
    def launch(self, lock: int, **options: Any) -> subprocess.Popen[bytes]:
        """Start the server with these Popen options, and let it inherit the file descriptor `lock`."""

    @abstractmethod
    def answers(self) -> bool: ...

    @property
    def pid(self) -> int | None:
        text = self.pid_file.read_text()
        return int(text) if text else None

    def is_running(self) -> bool:
        if self.process:
            self.process.poll()  # Reaps it.
        with self.pid_file.open("a") as lock:
            return not try_lock(lock)

    def start(self) -> None:
        with self.pid_file.open("a") as lock:
            if not try_lock(lock):
                return
            with self._new_log() as log:
                # A session of its own keeps Ctrl-C away until the web workers have drained.
                self.process = self.launch(
                    lock.fileno(), stdin=subprocess.DEVNULL, stdout=log, stderr=log, start_new_session=True
                )
            lock.truncate(0)
            lock.write(str(self.process.pid))

    def wait_until_ready(self) -> None:
        # No time limit: recovery after a crash takes as long as the data needs.
        while not self.answers():
            if not self.is_running():
                last_lines = self.log_file.read_text(errors="replace").splitlines()[-10:]
                raise ServerError("\n".join([f"{self.name} did not start. {self.log_file} ends with:", *last_lines]))
            time.sleep(POLL_SECONDS)

    def stop(self) -> None:
        if self.is_running() and (pid := self.pid):
            with suppress(ProcessLookupError):
                os.kill(pid, self.stop_signal)
            # A running `up` may start another at once.
            while self.is_running() and self.pid == pid:
                time.sleep(POLL_SECONDS)
            if self.process:
                self.process.wait()

    def _new_log(self) -> IO[bytes]:
        if self.log_file.exists():
            self.log_file.replace(self.log_file.with_suffix(".log.old"))
        return self.log_file.open("ab")
