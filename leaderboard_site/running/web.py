"""One web worker: uvicorn on a socket that it inherits from `up`."""

import socket
import sys

import uvicorn
from django.conf import settings
from django.utils.module_loading import import_string

from leaderboard_site.running import lifeline
from leaderboard_site.running.collector import calm_collector
from leaderboard_site.running.http import BoundedProtocol, BoundedSocket
from leaderboard_site.running.listening import BACKLOG
from leaderboard_site.running.proxies import behind_proxies

SOCKET_MESSAGE_BYTES = 16 * 1024
DRAIN_SECONDS = 10
# Longer than a proxy keeps an idle connection (60 s in nginx and most load balancers), so the proxy closes first.
KEEP_ALIVE_SECONDS = 75


def configuration() -> uvicorn.Config:
    return uvicorn.Config(
        behind_proxies(import_string("leaderboard_site.asgi.application"), settings.TRUSTED_PROXIES),
        loop="uvloop",
        http=BoundedProtocol,
        lifespan="on",
        # wsproto without deflate takes a tenth of the memory for each socket.
        ws=BoundedSocket,
        ws_per_message_deflate=False,
        ws_max_size=SOCKET_MESSAGE_BYTES,
        proxy_headers=False,
        backlog=BACKLOG,
        timeout_keep_alive=KEEP_ALIVE_SECONDS,
        timeout_graceful_shutdown=DRAIN_SECONDS,
        server_header=False,
        access_log=False,
        log_config=None,
    )


def serve(listener: socket.socket) -> None:
    config = configuration()
    config.load()
    calm_collector()
    uvicorn.Server(config).run([listener])


if __name__ == "__main__":
    lifeline.hold()
    serve(socket.socket(fileno=int(sys.argv[1])))
