"""A small site for testing the handlers: every view is served by both, at /NAME and /manage/NAME."""

import asyncio
import threading

from django.http import Http404, HttpResponse, JsonResponse, StreamingHttpResponse
from django.urls import path
from django.views.decorators.csrf import csrf_exempt

release = threading.Event()
closed_streams = []


@csrf_exempt
async def echo(request):
    return JsonResponse(
        {
            "query": dict(request.GET.lists()),
            "headers": dict(request.headers),
            "one header": request.headers.get("x-TRACE"),
            "absent header": "X-Absent" in request.headers,
            "cookies": request.COOKIES,
            "body": request.body.decode(),
            "form": dict(request.POST.lists()),
            "type": [request.content_type, request.content_params],
            "address": request.META["REMOTE_ADDR"],
            "url": request.build_absolute_uri().replace("/manage", ""),
        }
    )


async def plain(request):
    return HttpResponse("plain")


async def framed(request):
    return HttpResponse(headers={"Content-Security-Policy": "frame-ancestors *", "Referrer-Policy": "no-referrer"})


async def cookie(request):
    response = HttpResponse()
    response.set_cookie("theme", "dark")
    return response


async def missing(request):
    raise Http404


async def broken(request):
    raise ValueError("a secret")


async def silent(request):
    pass


async def counting(request):
    async def parts():
        try:
            for number in range(int(request.GET["to"])):
                yield f"{number},"
        finally:
            closed_streams.append(request.GET["to"])

    return StreamingHttpResponse(parts())


async def waiting(request):
    while not release.is_set():
        await asyncio.sleep(0.01)
    return HttpResponse()


VIEWS = [echo, plain, framed, cookie, missing, broken, silent, counting, waiting]
urlpatterns = [
    *(path(prefix + view.__name__, view) for prefix in ("", "manage/") for view in VIEWS),
    path("folder/", plain),
    path("healthz", plain),
]


def handler404(request, exception):
    return HttpResponse("not here", status=404)


def handler500(request):
    return HttpResponse("our fault", status=500)
