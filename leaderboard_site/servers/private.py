"""Shares the private servers between commands: the first to come starts them, the last to leave stops them."""

import fcntl
import logging
from collections.abc import Iterator
from contextlib import contextmanager

from django.conf import settings

from leaderboard_site.datadir import DataDir
from leaderboard_site.servers.backoff import Backoff
from leaderboard_site.servers.daemon import Daemon
from leaderboard_site.servers.locks import locked, try_lock
from leaderboard_site.servers.postgres import Postgres
from leaderboard_site.servers.redis import Redis

logger = logging.getLogger(__name__)


class PrivateServers:
    def __init__(self, data: DataDir, daemons: list[Daemon]) -> None:
        self.data = data
        self.daemons = daemons
        self.turn = data.path / "servers.lock"
        self.backoffs = {daemon: Backoff() for daemon in daemons}

    @classmethod
    def from_settings(cls) -> PrivateServers:
        data = DataDir(settings.DATA_DIR)
        wanted = [(Postgres(data), settings.PRIVATE_POSTGRES), (Redis(data), settings.PRIVATE_REDIS)]
        return cls(data, [daemon for daemon, is_private in wanted if is_private])

    @contextmanager
    def in_use(self) -> Iterator[None]:
        if not self.daemons:
            yield
            return
        self.data.create()
        with (self.data.path / "users.lock").open("a") as users:
            try:
                with locked(self.turn):
                    fcntl.flock(users, fcntl.LOCK_SH)
                    self.data.link_socket_root()
                    for daemon in self.daemons:
                        daemon.start()
                    for daemon in self.daemons:
                        daemon.wait_until_ready()
                yield
            finally:
                with locked(self.turn):
                    if try_lock(users):
                        for daemon in self.daemons:
                            daemon.stop()
                    fcntl.flock(users, fcntl.LOCK_UN)

    def revive(self) -> None:
        """Start again whichever has died, without waiting for it."""
        if not self.daemons:
            return
        with self.turn.open("a") as turn:
            if not try_lock(turn):
                return
            self.data.link_socket_root()
            for daemon, backoff in self.backoffs.items():
                if backoff.is_due() and not daemon.is_running():
                    backoff.tried()
                    logger.error("%s stopped; starting it again. %s.old may say why.", daemon.name, daemon.log_file)
                    daemon.start()
