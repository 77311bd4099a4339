"""The private Postgres."""

import os
import pwd
import shutil
import signal
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from psycopg import pq

from leaderboard_site.datadir import DataDir
from leaderboard_site.servers.daemon import Daemon, ServerError

# Debian, Red Hat and Homebrew keep the server's programs off the PATH.
INSTALL_PATTERNS = [
    "usr/lib/postgresql/*/bin",
    "usr/pgsql-*/bin",
    "opt/homebrew/opt/postgresql@*/bin",
    "usr/local/opt/postgresql@*/bin",
]
MEGABYTE = 2**20


def find_program(name: str, major: str = "*") -> str:
    """The program of that major version (or of the newest), else the one on the PATH."""
    installs = [path for pattern in INSTALL_PATTERNS for path in Path("/").glob(pattern.replace("*", major))]
    newest_first = sorted(installs, key=lambda path: (len(str(path)), path), reverse=True)
    program = shutil.which(name, path=os.pathsep.join([*map(str, newest_first), *os.get_exec_path()]))
    if not program:
        raise ServerError(
            f"Postgres's {name} is not installed. Run `sudo apt-get install postgresql` or "
            "`brew install postgresql@17`, or set DATABASE_URL to a server that you have."
        )
    return program


class Postgres(Daemon):
    name = "postgres"
    stop_signal = signal.SIGINT  # Its "fast" shutdown, which does not wait for clients.

    def __init__(self, data: DataDir, *, durable: bool = True) -> None:
        super().__init__(data)
        self.directory = data.path / "postgres"
        self.durable = durable

    def answers(self) -> bool:
        return pq.PGconn.ping(f"{self.data.database_url}?connect_timeout=3".encode()) == pq.Ping.OK

    def launch(self, lock: int, **options: Any) -> subprocess.Popen[bytes]:
        if not self.directory.exists():
            self._initialise()
        self._clear_stale_locks()
        program = find_program("postgres", (self.directory / "PG_VERSION").read_text().strip())
        settings = [f"--{name}={value}" for name, value in self._settings().items()]
        with as_owner(self.directory, lock) as (path, account):
            return subprocess.Popen([program, "-D", path, *settings], **account, **options)

    def _settings(self) -> dict[str, object]:
        memory = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") // MEGABYTE
        disk = shutil.disk_usage(self.directory).total // MEGABYTE
        return {
            "listen_addresses": "",
            "port": 5432,
            "unix_socket_directories": ".",
            "unix_socket_permissions": "0700",
            "fsync": "on" if self.durable else "off",
            "synchronous_commit": "on",
            "max_connections": max(200, 32 * (os.cpu_count() or 1)),
            # An eighth and not the usual quarter, since Redis shares the machine.
            "shared_buffers": f"{min(max(memory // 8, 128), 8192) if self.durable else 128}MB",
            "effective_cache_size": f"{memory // 2}MB",
            "maintenance_work_mem": f"{min(max(memory // 32, 64), 1024)}MB",
            "work_mem": "16MB",
            "max_wal_size": f"{min(max(disk // 20, 512), 8192)}MB",
            "random_page_cost": 1.1,
            "jit": "off",
            "timezone": "UTC",
            "log_checkpoints": "off",
            "log_min_error_statement": "panic",  # Statements hold players' data.
        }

    def _initialise(self) -> None:
        """Build the cluster under another name, so that an interrupted start leaves no half of one."""
        draft = self.directory.with_suffix(".new")
        shutil.rmtree(draft, ignore_errors=True)
        draft.mkdir(mode=0o700)
        if os.geteuid() == 0:
            names = {user.pw_name for user in pwd.getpwall()}
            owner = pwd.getpwnam("postgres" if "postgres" in names else "nobody")
            os.chown(draft, owner.pw_uid, owner.pw_gid)
        initdb = [find_program("initdb"), "--username=leaderboard", "--auth=trust", "--encoding=UTF8", "--locale=C"]
        with as_owner(draft) as (path, account):
            run([*initdb, *([] if self.durable else ["--no-sync"]), "-D", path], **account)
            single_user = [find_program("postgres"), "--single", "-D", path, "--exit_on_error=on", "postgres"]
            run(single_user, input="CREATE DATABASE leaderboard", **account)
        draft.rename(self.directory)

    def _clear_stale_locks(self) -> None:
        """Postgres trusts its lock files while any process has that pid, as a zombie or a stranger may."""
        for name in ("postmaster.pid", ".s.PGSQL.5432.lock"):
            file = self.directory / name
            if file.exists() and file.read_text().partition("\n")[0] == str(self.pid):
                file.unlink()


@contextmanager
def as_owner(directory: Path, *inherited: int) -> Iterator[tuple[str, dict[str, Any]]]:
    """The path and the Popen options with which Postgres, which refuses root, can use this directory."""
    # On macOS the server aborts without a valid locale.
    options: dict[str, Any] = {"cwd": "/", "env": {"PATH": os.defpath, "LC_ALL": "C"}, "pass_fds": inherited}
    if os.geteuid() != 0:
        yield str(directory), options
        return
    if not Path("/proc/self/fd").is_dir():
        raise ServerError("On this system the private Postgres cannot run under root. Use an ordinary user.")
    # The owner may not pass through the parents (/root, say), but it can follow an open descriptor.
    descriptor = os.open(directory, os.O_RDONLY)
    status = directory.stat()
    options |= {"user": status.st_uid, "group": status.st_gid, "extra_groups": [], "pass_fds": (*inherited, descriptor)}
    try:
        yield f"/proc/self/fd/{descriptor}", options
    finally:
        os.close(descriptor)


def run(command: list[str], **options: Any) -> None:
    result = subprocess.run(command, capture_output=True, text=True, **options)
    if result.returncode:
        raise ServerError(f"{Path(command[0]).name} failed: {result.stderr.strip()}")
