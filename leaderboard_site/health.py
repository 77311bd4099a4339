"""What probes and Prometheus ask."""

import asyncio
import os

from django.conf import settings
from django.http import Http404, HttpRequest, HttpResponse
from django.utils.crypto import constant_time_compare
from prometheus_client import CONTENT_TYPE_LATEST, REGISTRY, CollectorRegistry, generate_latest
from prometheus_client.multiprocess import MultiProcessCollector

from boards import lifespan


def plain(text: str, status: int = 200) -> HttpResponse:
    return HttpResponse(f"{text}\n", "text/plain; charset=utf-8", status, headers={"Cache-Control": "no-store"})


async def alive(request: HttpRequest) -> HttpResponse:
    return plain("ok")


async def ready(request: HttpRequest) -> HttpResponse:
    missing = await lifespan.ready()
    if not missing:
        return plain("ok")
    response = plain("\n".join(["not ready:", *missing]), 503)
    response["Retry-After"] = "1"
    return response


async def metrics(request: HttpRequest) -> HttpResponse:
    token = settings.METRICS_TOKEN
    if not token or not constant_time_compare(request.headers.get("Authorization", ""), f"Bearer {token}"):
        raise Http404
    registry = REGISTRY
    if "PROMETHEUS_MULTIPROC_DIR" in os.environ:
        registry = CollectorRegistry()
        MultiProcessCollector(registry)  # type: ignore[no-untyped-call]
    text = await asyncio.to_thread(generate_latest, registry)
    return HttpResponse(text, CONTENT_TYPE_LATEST, headers={"Cache-Control": "no-store"})
