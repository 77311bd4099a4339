import pytest

from boards.rules import limits

# Runs in a page of another origin: "localhost" and "127.0.0.1" are different sites to a browser.
FETCH = """async ([url, options]) => {
    const response = await fetch(url, options);
    return [response.status, await response.json()];
}"""


@pytest.fixture
def fetch(site, page):
    page.goto(f"http://localhost:{site.port}/healthz")
    return lambda path, **options: page.evaluate(FETCH, [f"{site.url}/api/v1{path}", options])


@pytest.fixture
def page(browser):
    """The site's own policy would stop its pages from calling out, and this page stands for a game's."""
    context = browser.new_context(bypass_csp=True)
    yield context.new_page()
    context.close()


def test_a_page_of_another_origin_reads_with_a_token_and_sees_errors(admin, fetch):
    board = admin.board(visibility="private")
    board.post("ada", 5)
    bearer = {"Authorization": f"Bearer {admin.as_player('ada').credential}"}
    status, row = fetch(f"/boards/{board.slug}/me", headers=bearer)
    assert (status, row["score"]) == (200, "5")
    assert fetch(f"/boards/{board.slug}/top")[0] == 404
    assert fetch(f"/boards/{board.slug}", method="DELETE", headers=bearer)[0] == 403


def test_every_kind_of_reply_may_be_read_but_never_with_cookies(admin, board):
    replies = [
        board.send("OPTIONS", "/scores"),
        board.send("GET", "/top"),
        board.send("PATCH", "/top"),
        board.send("GET", "/no-such-route"),
        board.send("POST", "/scores", b" " * (limits.BODY_BYTES + 1)),
        admin.send("GET", "/openapi.json"),
        board.send("DELETE", ""),
    ]
    assert [reply.status_code for reply in replies] == [204, 200, 405, 404, 413, 200, 204]
    for reply in replies:
        assert reply.headers.get("Access-Control-Allow-Origin") == "*", reply
        assert "Access-Control-Allow-Credentials" not in reply.headers


def test_head_answers_as_get_without_the_body(board):
    head, get = board.send("HEAD", "/top"), board.send("GET", "/top")
    assert (head.status_code, head.content, head.headers["Content-Length"]) == (200, b"", str(len(get.content)))
    assert get.headers["Cache-Control"] == "no-store"
