from typing import Any

from channels.routing import URLRouter
from django.urls import path, re_path

from boards.live.consumer import BoardConsumer
from boards.pages import socket


async def no_such_socket(scope: Any, receive: Any, send: Any) -> None:
    await send({"type": "websocket.close"})


unknown: Any = no_such_socket
application = URLRouter(
    [path("ws/boards/<board>/", BoardConsumer.as_asgi()), *socket.urlpatterns, re_path("", unknown)]
)
