"""The baselines: a stock async Django view that makes one Redis call, and a stock Channels group."""

import os
import subprocess
import sys
from contextlib import contextmanager

import httpx
import redis.asyncio
from channels.generic.websocket import AsyncWebsocketConsumer
from channels.layers import get_channel_layer
from channels.routing import ProtocolTypeRouter
from django.conf import settings
from django.core.asgi import get_asgi_application
from django.http import HttpResponse, JsonResponse
from django.urls import path
from django.views.decorators.csrf import csrf_exempt

from tests.harness.site import ROOT, free_port, wait_for

MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
]


async def rank(request):
    return JsonResponse({"rank": await settings.REDIS.zrank("stock", request.GET["player"])})


@csrf_exempt
async def broadcast(request):
    await get_channel_layer().group_send("stock", {"type": "change", "text": request.body.decode()})
    return HttpResponse()


class Consumer(AsyncWebsocketConsumer):
    groups = ["stock"]

    async def change(self, event):
        await self.send(event["text"])


urlpatterns = [path("rank", rank), path("broadcast", broadcast)]


def application():
    url = os.environ["REDIS_URL"]
    layer = {"BACKEND": "channels_redis.pubsub.RedisPubSubChannelLayer", "CONFIG": {"hosts": [url]}}
    settings.configure(
        ROOT_URLCONF=__name__,
        SECRET_KEY=os.urandom(32).hex(),
        ALLOWED_HOSTS=["127.0.0.1"],
        MIDDLEWARE=MIDDLEWARE,
        CHANNEL_LAYERS={"default": layer},
        REDIS=redis.asyncio.from_url(url),
    )
    return ProtocolTypeRouter({"http": get_asgi_application(), "websocket": Consumer.as_asgi()})


@contextmanager
def running(redis_url, workers):
    """Yields its port."""
    port = free_port()
    options = f"--factory --port {port} --workers {workers} --lifespan off --log-level error --ws wsproto"
    command = [sys.executable, "-m", "uvicorn", f"{__name__}:application", *options.split()]
    command += ["--ws-per-message-deflate", "false"]

    def answers():
        try:
            return httpx.get(f"http://127.0.0.1:{port}/rank?player=p1", trust_env=False).is_success
        except httpx.TransportError:
            return False

    with subprocess.Popen(command, cwd=ROOT, env=os.environ | {"REDIS_URL": redis_url}) as server:
        try:
            wait_for(answers)
            yield port
        finally:
            server.terminate()
