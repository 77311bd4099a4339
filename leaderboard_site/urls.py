"""One URL table for both handlers, so that reverse() works everywhere. asgi.py decides which handler serves a path."""

from django.urls import include, path

from leaderboard_site import health

urlpatterns = [
    path("api/v1/", include("boards.api.urls")),
    path("healthz", health.alive, name="healthz"),
    path("readyz", health.ready, name="readyz"),
    path("metrics", health.metrics, name="metrics"),
    path("manage/", include("boards.console.urls")),
    path("", include("boards.pages.urls")),
]

handler404 = "boards.api.problems.not_found"
handler500 = "boards.api.problems.server_error"
