"""The listening sockets. `up` owns them, so connections wait, and are not refused, while a worker restarts."""

import resource
import socket
import sys
from contextlib import suppress

from django.core.management import CommandError

BACKLOG = 4096
EVERY_INTERFACE = ("0.0.0.0", "::")


def listen(host: str, port: int, workers: int) -> list[socket.socket]:
    """One socket for each worker."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET

    def bind(*, shared: bool) -> socket.socket:
        return socket.create_server(
            (host, port), family=family, backlog=BACKLOG, reuse_port=shared, dualstack_ipv6=host == "::"
        )

    try:
        # Binding alone comes first, since a shared bind would quietly join another site on this port.
        alone = bind(shared=False)
        if sys.platform != "linux" or workers == 1:
            return [alone] * workers
        alone.close()
        # With one socket for all, the first worker to wake takes a whole burst. Linux deals evenly between these.
        return [bind(shared=True) for _ in range(workers)]
    except OSError as error:
        raise CommandError(f"Cannot listen on {host}:{port}: {error.strerror}. Try another --port or --host.") from None


def address(host: str, port: int) -> str:
    name = "127.0.0.1" if host in EVERY_INTERFACE else host
    return f"http://[{name}]:{port}" if ":" in name else f"http://{name}:{port}"


def raise_open_file_limit() -> None:
    """Each viewer's socket is an open file, and the usual limit is 1,024."""
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    # macOS calls its hard limit unlimited, but refuses large values.
    for wanted in (2**20 if hard == resource.RLIM_INFINITY else hard, 10_240):
        with suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_NOFILE, (max(wanted, soft), hard))
            return
