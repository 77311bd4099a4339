"""`manage.py` and `leaderboard`: Django's commands, with the private servers running for those that need them."""

import os
import signal
import sys

import django
from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.core.management import call_command, execute_from_command_line, get_commands
from django.db import OperationalError, connection

from leaderboard_site.running import lifeline
from leaderboard_site.running.collector import calm_collector
from leaderboard_site.servers.daemon import ServerError
from leaderboard_site.servers.private import PrivateServers

# `up` starts the servers itself, once it knows that it is the only one.
NEED_NO_SERVERS = {"up", "diffsettings", "findstatic"}
NEED_NO_TABLES = {"check", "dbshell", "makemigrations", "migrate", "restore", "showmigrations", "sqlmigrate"}


def main() -> None:
    os.environ["DJANGO_SETTINGS_MODULE"] = "leaderboard_site.settings"
    try:
        run(sys.argv)
    except (ImproperlyConfigured, ServerError, PermissionError) as error:
        sys.exit(str(error))
    except OperationalError as error:
        sys.exit(f"Postgres: {error}\nCheck that the server runs, and DATABASE_URL if you set it.")
    except KeyboardInterrupt:
        sys.exit(128 + signal.SIGINT)


def run(argv: list[str]) -> None:
    supervised = lifeline.hold()
    if not supervised:
        # Unwinding, and not dying on the spot, stops the servers that this command started.
        signal.signal(signal.SIGTERM, lambda number, frame: sys.exit(128 + number))
    django.setup()
    calm_collector()
    command = argv[1] if len(argv) > 1 else "help"
    if supervised or command in NEED_NO_SERVERS or command not in get_commands() or {"-h", "--help"} & set(argv):
        execute_from_command_line(argv)
        return
    with PrivateServers.from_settings().in_use():
        if settings.PRIVATE_POSTGRES and command not in NEED_NO_TABLES and not connection.introspection.table_names():
            call_command("migrate", verbosity=0)
        execute_from_command_line(argv)
