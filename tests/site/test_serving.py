"""Probes, metrics and static files, on a running site."""

import socket
from contextlib import ExitStack

import pytest
from django.templatetags.static import static
from prometheus_client.parser import text_string_to_metric_families
from redis import Redis
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from tests.harness.site import RunningSite, wait_for
from tests.site.scores import Scores

SCRIPT = "django_htmx/htmx.min.js"


def test_metrics_are_off_by_default(site):
    assert site.client().get("/metrics", headers={"Authorization": "Bearer"}).status_code == 404


def test_metrics_need_the_token_and_add_up_across_workers(tmp_path):
    def health_checks():
        families = text_string_to_metric_families(site.client("sesame").get("/metrics").text)
        samples = (sample for family in families for sample in family.samples if sample.name.endswith("_count"))
        return sum(sample.value for sample in samples if sample.labels.get("route") == "healthz")

    with RunningSite(tmp_path, env={"LEADERBOARD_METRICS_TOKEN": "sesame"}) as site, site.client() as client:
        for _ in range(40):
            assert client.get("/healthz", headers={"Connection": "close"}).text == "ok\n"
        wait_for(lambda: health_checks() == 40)
        assert site.client("guess").get("/metrics").status_code == 404
        assert len(list((site.data_dir / "metrics").glob("histogram_*"))) >= 2


def test_metrics_count_commits_sockets_and_a_redis_that_is_behind(tmp_path):
    def value(name):
        families = text_string_to_metric_families(site.client("sesame").get("/metrics").text)
        return sum(sample.value for family in families for sample in family.samples if sample.name == name)

    with RunningSite(tmp_path, env={"LEADERBOARD_METRICS_TOKEN": "sesame"}) as site, ExitStack() as sockets:
        scores, redis = Scores(site, "measured"), Redis.from_url(site.redis_url)
        for _ in range(8):
            sockets.enter_context(connect(f"{site.ws_url}/ws/boards/measured/", proxy=None)).recv(30)
        redis.config_set("maxmemory", 1)
        for score in range(8):
            scores.post("ada", score).raise_for_status()
        assert (value("leaderboard_sockets"), value("leaderboard_commit_results_sum")) == (8, 8)
        wait_for(lambda: value("leaderboard_mirror_lag_commits") >= 8)
        redis.config_set("maxmemory", 0)
        sockets.close()
        wait_for(lambda: value("leaderboard_mirror_lag_commits") == value("leaderboard_sockets") == 0)


def test_a_static_file_is_compressed_and_kept_for_good(site):
    response = site.client().get(static(SCRIPT), headers={"Accept-Encoding": "gzip"})
    assert "htmx" in response.text
    assert response.headers["content-encoding"] == "gzip"
    assert "immutable" in response.headers["cache-control"]


@pytest.mark.parametrize("prefix", ["/static/", "/static/0123456789ab/"])
def test_a_static_file_without_todays_version_is_kept_briefly(site, prefix):
    assert site.client().get(prefix + SCRIPT).headers["cache-control"] == "max-age=60, public"


def test_nothing_else_in_the_data_directory_is_served(site):
    assert site.client().get("/static/%2e%2e/%2e%2e/secret_key").status_code == 404


def test_a_socket_is_refused_for_an_unknown_host(site):
    Scores(site, "socket-hosts")
    with connect(f"{site.ws_url}/ws/boards/socket-hosts/", proxy=None) as viewer:
        assert viewer.recv(10)
    with socket.create_connection(("127.0.0.1", site.port)) as line, pytest.raises(InvalidStatus, match="403"):
        connect("ws://other.test/ws/boards/socket-hosts/", sock=line, proxy=None)
