"""The site's URL table, flattened, so that a new route joins the walks by itself."""

from django.urls import URLResolver, get_resolver


def routes(patterns=None, prefix="/"):
    """Each route's whole pattern, such as /manage/games/<slug:game>/keys/, with its URLPattern."""
    for one in get_resolver().url_patterns if patterns is None else patterns:
        if isinstance(one, URLResolver):
            yield from routes(one.url_patterns, f"{prefix}{one.pattern}")
        else:
            yield f"{prefix}{one.pattern}", one
