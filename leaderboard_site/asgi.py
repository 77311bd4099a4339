"""Sends each connection to the handler that is made for it."""

import os
import traceback

import django

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "leaderboard_site.settings")
django.setup(set_prefix=False)

from boards import lifespan
from boards.live import routing
from leaderboard_site.serving.console import ConsoleHandler
from leaderboard_site.serving.lean import LeanHandler
from leaderboard_site.serving.protocol import Receive, Refusal, Scope, Send, header
from leaderboard_site.serving.security import check_host
from leaderboard_site.serving.static import StaticFiles

lean = LeanHandler()
console = ConsoleHandler()
static = StaticFiles()


async def application(scope: Scope, receive: Receive, send: Send) -> None:
    if scope["type"] == "http":
        path = scope["path"]
        if path.startswith("/manage/"):
            await console(scope, receive, send)
        elif path.startswith("/static/"):
            await static(scope, receive, send)
        else:
            await lean(scope, receive, send)
    elif scope["type"] == "websocket":
        await websocket(scope, receive, send)
    else:
        await start_and_stop(receive, send)


async def websocket(scope: Scope, receive: Receive, send: Send) -> None:
    try:
        check_host(header(scope, b"host"))
    except Refusal:
        await send({"type": "websocket.close"})
    else:
        await routing.application(scope, receive, send)


async def start_and_stop(receive: Receive, send: Send) -> None:
    for step in (lifespan.start, lifespan.stop):
        event = (await receive())["type"]
        try:
            await step()
        except Exception:
            await send({"type": f"{event}.failed", "message": traceback.format_exc()})
            return
        await send({"type": f"{event}.complete"})
