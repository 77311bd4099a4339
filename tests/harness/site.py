"""The real product in processes of its own."""

import os
import signal
import socket
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path
from random import SystemRandom

import httpx

from leaderboard_site.datadir import DataDir
from leaderboard_site.servers.postgres import Postgres
from leaderboard_site.servers.redis import Redis

ROOT = Path(__file__).resolve().parents[2]
OUR_VARIABLES = ("LEADERBOARD_", "REDIS_", "DATABASE_URL", "PROMETHEUS_", "DJANGO_")
# Below the ports that the system gives to outgoing connections, which could take one before its server starts.
_ports = iter(SystemRandom().sample(range(20_000, 32_000), 12_000))
# A shell makes a background job ignore Ctrl-C, and the sites that it starts would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)


def free_port():
    for port in _ports:
        with suppress(OSError), socket.create_server(("127.0.0.1", port)):
            return port
    raise AssertionError("no port is free")


def clean_environment():
    return {name: value for name, value in os.environ.items() if not name.startswith(OUR_VARIABLES)}


def wait_for(condition, seconds=30, what="the condition"):
    """The first true value of `condition()`."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, f"waited {seconds} s for {what}"
        time.sleep(0.05)
    return value


class RunningSite:
    """`manage.py up` with its own data directory and port. Use it in a `with`, or call start() and close()."""

    def __init__(self, directory, *, env=None, workers=2, args=()):
        directory = Path(directory)
        directory.mkdir(parents=True, exist_ok=True)
        self.data_dir = directory.resolve() / "data"
        self.log_file = directory / "up.log"
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.ws_url = f"ws://127.0.0.1:{self.port}"
        self.env = {**clean_environment(), "LEADERBOARD_DATA_DIR": str(self.data_dir), **(env or {})}
        self.args = ["--port", str(self.port), "--workers", str(workers), *args]
        self.command = [sys.executable, str(ROOT / "manage.py")]
        self.process = None
        data = DataDir(self.data_dir)
        self.postgres, self.redis = Postgres(data), Redis(data)
        self.database_url = self.env.get("DATABASE_URL", data.database_url)
        self.redis_url = self.env.get("REDIS_URL", data.redis_url)

    def __enter__(self):
        try:
            return self.start()
        except BaseException:
            self.close()
            raise

    def __exit__(self, *error):
        self.close()

    @property
    def output(self):
        """All that `up` and its children have printed, over every start."""
        return self.log_file.read_text()

    @property
    def admin_password(self):
        return self.output.partition("Password:")[2].split()[0]

    def start(self):
        with self.log_file.open("a") as log:
            self.process = subprocess.Popen(
                [*self.command, "up", *self.args], env=self.env, stdin=subprocess.DEVNULL, stdout=log, stderr=log
            )
        self.wait_until_ready()
        return self

    def wait_until_ready(self):
        wait_for(self.is_ready, 120, f"/readyz; see {self.log_file}")

    def is_ready(self):
        assert self.process.poll() is None, f"up has ended:\n{self.output}"
        try:
            return httpx.get(f"{self.url}/readyz", trust_env=False).status_code == 200
        except httpx.TransportError:
            return False

    def stop(self):
        if self.process and self.process.poll() is None:
            self.process.terminate()
            self.process.wait(60)

    def kill(self):
        """kill -9 of `up` alone."""
        self.process.kill()
        self.process.wait()

    def restart(self, env=None):
        self.stop()
        self.env.update(env or {})
        return self.start()

    def close(self):
        """Stop everything, also the servers that a killed `up` left behind."""
        self.stop()
        if self.data_dir.exists():
            self.postgres.stop()
            self.redis.stop()

    def children(self, word="", parent=None):
        """Pids of the children of `up` whose command line holds `word`: "running.web" or "leaderboard_site worker"."""
        table = subprocess.check_output(["ps", "-A", "-ww", "-o", "pid=,ppid=,args="], text=True)
        rows = (line.split(None, 2) for line in table.splitlines())
        return [int(pid) for pid, owner, args in rows if int(owner) == (parent or self.process.pid) and word in args]

    def manage(self, *args, check=True, text=True, env=None, **options):
        """Run a command on this site's data, and return the CompletedProcess."""
        command = [*self.command, *map(str, args)]
        result = subprocess.run(command, env={**self.env, **(env or {})}, capture_output=True, text=text, **options)
        assert not (check and result.returncode), f"{args} failed:\n{result.stdout}\n{result.stderr}"
        return result

    def create_key(self, game, scope="admin"):
        return self.manage("create_key", game, "--scope", scope).stdout.splitlines()[-1]

    def client(self, key=None):
        """An httpx client whose base is the site's root."""
        headers = {"Authorization": f"Bearer {key}"} if key else {}
        return httpx.Client(base_url=self.url, headers=headers, timeout=30, trust_env=False)
