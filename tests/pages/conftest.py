import secrets
from contextlib import ExitStack
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import pytest
from playwright.sync_api import expect

from tests.pages.boards import Board

expect.set_options(timeout=30_000)


@pytest.fixture(scope="session")
def pages_api(site):
    with site.client(site.create_key("pages")) as client:
        yield client


@pytest.fixture
def new_board(site, pages_api):
    """Boards share one game, so each has players of its own: their ids begin with its slug."""
    made = []

    def make(players=0, **rules):
        board = Board(site, pages_api, f"b{secrets.token_hex(4)}", **rules)
        made.append(board)
        return board.fill(players)

    yield make
    for board in made:
        pages_api.delete(board.api_path)


@pytest.fixture
def stranger(site):
    with site.client() as client:
        yield client


@pytest.fixture
def visitor(browser):
    """Opens pages, each in a browser of its own. A script error or a breach of the CSP fails the test."""
    faults = []

    def open_page(**options):
        context = contexts.enter_context(browser.new_context(**options))
        context.set_default_timeout(30_000)
        page = context.new_page()
        page.on("pageerror", lambda error: faults.append(str(error)))
        page.on("console", lambda line: "Content Security Policy" in line.text and faults.append(line.text))
        return page

    with ExitStack() as contexts:
        yield open_page
    assert [fault for fault in faults if "frame-ancestors" not in fault] == []


class Host(BaseHTTPRequestHandler):
    def do_GET(self):
        self.send_response(200)
        self.send_header("Content-Type", "text/html")
        self.end_headers()
        self.wfile.write(self.server.html.encode())

    def log_message(self, *args):
        pass


@pytest.fixture
def other_site():
    """A second origin, at `.origin`, which serves `.html`."""
    with ThreadingHTTPServer(("127.0.0.1", 0), Host) as server:
        server.origin = f"http://localhost:{server.server_port}"
        Thread(target=server.serve_forever, args=[0.05], daemon=True).start()
        yield server
        server.shutdown()
