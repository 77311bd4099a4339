"""How console views end."""

from typing import Any

from django.contrib import messages
from django.http import HttpResponse, HttpResponseRedirect
from django.shortcuts import render

from boards.console.access import Request


def page(request: Request, template: str, **context: Any) -> HttpResponse:
    """The whole page, or for htmx only its partial called `live`."""
    return render(request, f"console/{template}.html{'#live' if request.htmx else ''}", context)


def done(request: Request, message: str, url: str) -> HttpResponse:
    messages.success(request, message)
    return HttpResponseRedirect(url)


def came_from(request: Request, otherwise: str) -> str:
    """The console page that `?next=` names."""
    url = request.GET.get("next", "")
    return url if url.startswith("/manage/") and url.isprintable() else otherwise
