"""Prometheus metrics. prometheus_client adds them up across processes."""

from functools import cache

from prometheus_client import Counter, Gauge, Histogram

SECONDS = (0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 10)

REQUESTS = Histogram("leaderboard_request_seconds", "Time to answer a request", ["route", "status"], buckets=SECONDS)
BATCH_SIZE = Histogram("leaderboard_commit_results", "Results in one commit", buckets=(1, 4, 16, 64, 256, 1024, 4096))
MIRROR_LAG = Gauge(
    "leaderboard_mirror_lag_commits", "Commits that Redis lacks, at the last check", multiprocess_mode="livemostrecent"
)
MIRRORS_BROKEN = Gauge(
    "leaderboard_mirrors_broken", "Mirrors that need a rebuild, at the last check", multiprocess_mode="livemostrecent"
)
REBUILDS = Counter("leaderboard_mirror_rebuilds", "Rebuilds of a mirror")
SOCKETS = Gauge("leaderboard_sockets", "Open WebSockets", multiprocess_mode="livesum")
JOBS = Gauge("leaderboard_jobs", "Unfinished jobs", multiprocess_mode="livemostrecent")


@cache
def _requests(route: str, status: int) -> Histogram:
    return REQUESTS.labels(route, status)


def observe_request(route: str, status: int, seconds: float) -> None:
    _requests(route, status).observe(seconds)
