"""The private Redis."""

import shutil
import signal
import subprocess
from typing import Any

from redis import Redis as Client
from redis import RedisError

from leaderboard_site.servers.daemon import Daemon, ServerError

SETTINGS = {
    "port": "0",
    "unixsocket": "redis.sock",
    "unixsocketperm": "700",
    # Postgres rebuilds everything, so saving would only cost forks and disk.
    "save": "",
    "appendonly": "no",
    "maxmemory-policy": "noeviction",
    # Keeps the small hashes of players packed.
    "hash-max-listpack-entries": "1024",
    "hash-max-listpack-value": "512",
}


class Redis(Daemon):
    name = "redis"
    stop_signal = signal.SIGTERM

    def answers(self) -> bool:
        try:
            with Client.from_url(self.data.redis_url, socket_timeout=3) as client:
                return bool(client.ping())
        except RedisError:
            return False

    def launch(self, lock: int, **options: Any) -> subprocess.Popen[bytes]:
        program = shutil.which("redis-server") or shutil.which("valkey-server")
        if not program:
            raise ServerError(
                "Redis is not installed. Run `sudo apt-get install redis-server` or `brew install redis`, "
                "or set REDIS_URL to a server that you have."
            )
        arguments = [word for name, value in SETTINGS.items() for word in (f"--{name}", value)]
        return subprocess.Popen([program, *arguments], cwd=self.data.path, pass_fds=[lock], **options)
