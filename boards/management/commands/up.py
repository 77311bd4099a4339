import os
import socket
from argparse import ArgumentParser
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.util import find_spec
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandError, call_command
from django.db import connection

from leaderboard_site.datadir import DataDir
from leaderboard_site.running import listening, welcome
from leaderboard_site.running.supervisor import Child, Supervisor, only_supervisor
from leaderboard_site.servers.private import PrivateServers

MOST_DEFAULT_WORKERS = 4
MOST_WORKERS = 256


class Command(BaseCommand):
    help = "Migrate, then run the web workers and the background worker until stopped."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        workers = min(os.process_cpu_count() or 1, MOST_DEFAULT_WORKERS)
        parser.add_argument("--host", default="127.0.0.1", help="The address to listen on (default: %(default)s).")
        parser.add_argument("--port", type=int, default=8000, help="The port to listen on (default: %(default)s).")
        parser.add_argument("--workers", type=int, default=workers, help="Web processes (default: %(default)s).")
        parser.add_argument("--demo", action="store_true", help="Add a demo game with a trickle of generated scores.")

    def handle(self, *, host: str, port: int, workers: int, demo: bool, **options: Any) -> None:
        refuse_bad_options(port, workers)
        demo = demo or settings.DEMO
        os.umask(0o077)  # The data directory may be one that others can read.
        data = DataDir(settings.DATA_DIR)
        data.create()
        listening.raise_open_file_limit()
        with only_supervisor(data.path) as lock:
            listeners = listening.listen(host, port, workers)
            data.remember_address(listening.address(host, port))
            if not settings.PUBLIC_URL_IS_SET:
                settings.PUBLIC_URL = data.address()
            servers = PrivateServers.from_settings()
            with servers.in_use():
                first_start = self.prepare(demo)
                self.stdout.write("\n".join([*welcome.describe(host, port), *first_start, "\n"]))
                self.stdout.flush()
                supervisor = Supervisor(children(listeners), {"LEADERBOARD_DEMO": str(demo)}, lock)
                try:
                    supervisor.run(each_tick=servers.revive)
                finally:
                    for listener in listeners:
                        listener.close()
                    supervisor.stop()

    def prepare(self, demo: bool) -> list[str]:
        self.check(tags=["servers"], include_deployment_checks=True)
        with one_machine_at_a_time():
            call_command("migrate", interactive=False, verbosity=0, skip_checks=False)
            return welcome.set_up_first_start(demo)


def refuse_bad_options(port: int, workers: int) -> None:
    if not 1 <= port <= 65_535:
        raise CommandError("--port must be from 1 to 65535.")
    if not 1 <= workers <= MOST_WORKERS:
        raise CommandError(f"--workers must be from 1 to {MOST_WORKERS}.")
    if settings.GRPC_PORT and not find_spec("grpc"):
        raise CommandError("LEADERBOARD_GRPC_PORT needs an extra. In the checkout, run: pip install '.[grpc]'")


@contextmanager
def one_machine_at_a_time() -> Iterator[None]:
    """Machines that share a database may start together, and only one of them should migrate it."""
    try:
        with connection.cursor() as cursor:
            cursor.execute("SELECT pg_advisory_lock(hashtextextended('leaderboard start', 0))")
        yield
    finally:
        connection.close()


def children(listeners: list[socket.socket]) -> list[Child]:
    descriptors = [listener.fileno() for listener in listeners]
    wanted = [Child("web worker", "leaderboard_site.running.web", str(fd), inherits=(fd,)) for fd in descriptors]
    wanted.append(Child("background worker", "leaderboard_site", "worker"))
    if settings.GRPC_PORT:
        wanted.append(Child("gRPC server", "leaderboard_site", "serve_grpc"))
    return wanted
