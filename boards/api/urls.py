from collections import defaultdict
from dataclasses import replace
from functools import partial
from importlib import import_module

from django.urls import URLPattern, path

from boards.api import reference
from boards.api.routing import ROUTES, Route, endpoint

# In the order of the reference page.
for _module in ("scores", "standings", "boards", "periods", "players", "events", "exports"):
    import_module(f"boards.api.{_module}")


def _patterns() -> list[URLPattern]:
    paths: defaultdict[str, dict[str, Route]] = defaultdict(dict)
    for route in ROUTES:
        paths[route.path][route.method] = route
    # A player may be called "batch", so that path also takes the methods of a single player.
    for method, route in paths["/players/{player}"].items():
        paths["/players/batch"][method] = replace(route, handler=partial(route.handler, player="batch"))
    return [
        path(pattern[1:].replace("{player}", "<path:player>").replace("{", "<").replace("}", ">"), endpoint(routes))
        for pattern, routes in paths.items()
    ]


urlpatterns = _patterns() + reference.urlpatterns
