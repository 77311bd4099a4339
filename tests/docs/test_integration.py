"""Runs each example in docs/integration.md as it is written."""

import os
import re
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import pytest

from tests.api.client import Board, Game, ok
from tests.harness.site import ROOT, wait_for
from tests.rpc.client import RpcSite

INTERPRETERS = {"sh": ["sh", "-ec"], "python": [sys.executable, "-c"], "js": ["node", "--input-type=module", "-e"]}
SECTIONS = {
    section.partition("\n")[0]: [
        [*INTERPRETERS[kind], code] for kind, code in re.findall(r"(?s)```(\w+)\n(.*?)```", section)
    ]
    for section in (ROOT / "docs/integration.md").read_text().split("\n## ")[1:]
}


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    with RpcSite(tmp_path_factory.mktemp("guide")) as running, running.client() as running.http:
        yield running


@pytest.fixture(scope="module")
def game(site):
    return Game(site, site.http)


@pytest.fixture
def arena(game):
    board = Board(game.admin, "arena")
    board.send("DELETE", "")
    ok(board.send("PUT", "", {"keep": "sum"}))
    return board


@pytest.fixture
def environment(site, game):
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    own = {"SITE": site.url, "KEY": game.submit.credential, "GRPC": site.target}
    return os.environ | own | {"PATH": path, "no_proxy": "127.0.0.1"}


@pytest.fixture
def run(environment, tmp_path):
    def run_section(heading, **variables):
        """The output of each of its examples."""
        options = {"env": environment | variables, "cwd": tmp_path, "text": True, "timeout": 180}
        return [subprocess.check_output(command, stderr=subprocess.STDOUT, **options) for command in SECTIONS[heading]]

    return run_section


@pytest.fixture
def lossy(site):
    """A proxy that passes every request on, but drops the reply to the first post and turns the second into a 503."""
    posted = []

    class Proxy(BaseHTTPRequestHandler):
        def do_PUT(self):
            body = self.rfile.read(int(self.headers["Content-Length"]))
            key = {"Authorization": self.headers["Authorization"]}
            reply = site.http.request(self.command, self.path, content=body, headers=key)
            if self.command == "POST":
                posted.append(reply.json()["duplicate"])
            if len(posted) != 1:
                self.send_response(503 if len(posted) == 2 else reply.status_code)
                self.end_headers()
                self.wfile.write(reply.content)

        do_POST = do_PUT

    with HTTPServer(("127.0.0.1", 0), Proxy) as server:
        threading.Thread(target=server.serve_forever).start()
        yield f"http://127.0.0.1:{server.server_port}", posted
        server.shutdown()


def test_every_section_has_its_test_below():
    assert [len(examples) for examples in SECTIONS.values()] == [1, 1, 1, 1, 2, 2]


def test_curl_creates_the_board_and_counts_once_when_replies_are_lost(run, game, arena, lossy):
    url, duplicates = lossy
    ok(arena.send("DELETE", ""))
    run("Create a board and post a result", SITE=url, KEY=game.admin.credential)
    assert duplicates == [False, True, True]
    assert (arena.get("")["keep"], arena.table("name", "score")) == ("sum", [("Comet", "120")])


def test_python_counts_once_when_replies_are_lost(run, arena, lossy):
    url, duplicates = lossy
    assert run("Retry safely", SITE=url) == ["150\n"]
    assert duplicates == [False, True, True]
    assert arena.table("score") == ["150"]


def test_the_link_and_the_token_open_a_private_board(site, run, arena, page):
    ok(arena.send("PUT", "", {"visibility": "private"}))
    arena.post("p-1", 4321, match="m", name="Comet")
    url, token = run("Sign a player in")[0].split()
    assert arena.by(arena.caller.holding(token)).get("/me")["score"] == "4321"
    assert page.goto(f"{site.url}/b/arena/").status == 404
    page.goto(url)
    assert "4,321" in page.inner_text("main")
    assert "token" not in page.url


@pytest.mark.parametrize("visibility", ["public", "private"])
def test_the_socket_keeps_the_table_and_stops_when_the_board_is_gone(environment, game, arena, tmp_path, visibility):
    ok(arena.send("PUT", "", {"visibility": visibility}))
    arena.fill({"ada": 20, "bo": 10}, match="one")
    token = game.submit.as_player("ada").credential if visibility == "private" else ""
    [command], output = SECTIONS["Follow the table live"], tmp_path / "output"
    with output.open("w") as file, subprocess.Popen(command, env=environment | {"TOKEN": token}, stdout=file) as node:
        try:
            wait_for(lambda: output.read_text() == "1. ada 20 | 2. bo 10\n")
            result = arena.post("cy", 15, match="two")
            wait_for(lambda: output.read_text().endswith("1. ada 20 | 2. cy 15 | 3. bo 10\n"))
            ok(arena.send("DELETE", f"/scores/{result['id']}"))
            wait_for(lambda: output.read_text().endswith("\n1. ada 20 | 2. bo 10\n"))
            ok(arena.send("DELETE", ""))
            assert node.wait(30) == 0
        finally:
            node.kill()


def test_a_generated_client_covers_every_route_and_works(site, run, arena, tmp_path):
    generating, output = run("Generate a client")
    assert output == "90\n"
    assert "Warning" not in generating
    paths = site.http.get("/api/v1/openapi.json").json()["paths"]
    generated = {file.stem for file in tmp_path.glob("leaderboard_api_client/api/*/[a-z]*.py")}
    assert generated == {operation["operationId"] for methods in paths.values() for operation in methods.values()}


def test_grpc(run, arena):
    assert run("gRPC")[1] == "75\n"
    assert arena.table("player") == ["p-4"]
