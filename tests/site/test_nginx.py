"""The site behind deploy/nginx.conf, with https on loopback."""

import asyncio
import json
import os
import shutil
import ssl
import subprocess
from types import SimpleNamespace

import httpx
import pytest
from websockets.asyncio.client import connect

from boards import background
from tests.harness.site import ROOT, RunningSite, free_port, wait_for


def write_config(directory, site_port, https_port):
    example = (ROOT / "deploy/nginx.conf").read_text()
    for theirs, ours in {
        "127.0.0.1:8000": f"127.0.0.1:{site_port}",
        "listen 80;": f"listen 127.0.0.1:{free_port()};",
        "listen 443": f"listen 127.0.0.1:{https_port}",
        "/etc/letsencrypt/live/scores.example.com": str(directory),
        "/var/log/nginx": str(directory),
    }.items():
        assert theirs in example
        example = example.replace(theirs, ours)
    paths = "".join(f"{kind}_temp_path {kind};" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi"))
    main = "daemon off; master_process off; pid nginx.pid; events {}"
    (directory / "nginx.conf").write_text(f"{main} http {{ access_log off; {paths}\n{example} }}")


def make_certificate(directory):
    command = "openssl req -x509 -newkey rsa:2048 -nodes -keyout privkey.pem -out fullchain.pem -subj /CN=test"
    command += " -addext subjectAltName=IP:127.0.0.1"
    subprocess.run(command.split(), cwd=directory, check=True, capture_output=True)
    return ssl.create_default_context(cafile=directory / "fullchain.pem")


@pytest.fixture(scope="module")
def proxied(tmp_path_factory):
    directory, port = tmp_path_factory.mktemp("nginx"), free_port()
    url, trust = f"https://127.0.0.1:{port}", make_certificate(directory)
    program = shutil.which("nginx", path=os.environ["PATH"] + ":/usr/sbin")
    with RunningSite(directory, workers=1, env={"LEADERBOARD_PUBLIC_URL": url}) as site:
        write_config(directory, site.port, port)
        headers = {"Authorization": f"Bearer {site.create_key('proxied')}"}
        with subprocess.Popen([program, "-p", directory, "-c", "nginx.conf", "-e", "stderr"]) as nginx:
            try:
                wait_for((directory / "nginx.pid").exists)
                with httpx.Client(base_url=url, verify=trust, headers=headers, trust_env=False, timeout=30) as client:
                    client.put("/api/v1/boards/proxied", json={}).raise_for_status()
                    yield SimpleNamespace(site=site, client=client, trust=trust, port=port, directory=directory)
            finally:
                nginx.terminate()


def test_a_posted_score_reaches_a_socket(proxied):
    # Not the threaded client, which uses one TLS socket from two threads and now and then sends no handshake.
    async def watch():
        address = f"wss://127.0.0.1:{proxied.port}/ws/boards/proxied/"
        async with connect(address, ssl=proxied.trust, proxy=None) as viewer:
            assert json.loads(await asyncio.wait_for(viewer.recv(), 10))["type"] == "snapshot"
            proxied.client.post("/api/v1/boards/proxied/scores", json={"player": "ada", "score": 1}).raise_for_status()
            assert json.loads(await asyncio.wait_for(viewer.recv(), 10))["rows"][0]["player"] == "ada"

    background.wait(watch())


def test_the_site_knows_that_the_visitor_used_https(proxied):
    response = proxied.client.get("/api/v1/boards/proxied/top")
    assert response.status_code == 200
    assert response.headers["strict-transport-security"] == "max-age=31536000"


def test_going_round_the_proxy_is_sent_back_to_it(proxied):
    assert (
        proxied.site.client().get("/b/proxied/").headers["location"] == f"https://127.0.0.1:{proxied.port}/b/proxied/"
    )


def test_no_log_holds_a_query_string(proxied):
    proxied.client.get("/nowhere?token=sesame")
    log = proxied.directory / "leaderboard.log"
    wait_for(lambda: "/nowhere" in log.read_text())
    assert "sesame" not in log.read_text() + proxied.site.output
