import os
import signal

import pytest
from playwright.sync_api import expect
from websockets.sync.client import connect

from tests.harness.site import RunningSite, wait_for
from tests.pages.boards import Board, from_now, names

RECORD_ANIMATIONS = """
    window.animated = [];
    const animate = Element.prototype.animate;
    Element.prototype.animate = function (frames, options) {
        animated.push(`${options.id} ${this.querySelector("bdi").textContent}`);
        return animate.call(this, frames, options);
    };
"""


def open_live(page, url):
    page.goto(url)
    expect(page.locator(".status")).to_have_attribute("data-transport", "socket")


def test_a_snapshot_comes_first_and_a_diff_has_only_what_changed(new_board, site):
    board = new_board(100)
    with connect(f"{site.ws_url}/ws/pages/{board.slug}/", proxy=None) as socket:
        snapshot = socket.recv(30)
        assert ('data-type="snapshot"' in snapshot, snapshot.count("<tr ")) == (True, 100)
        board.post("new", 100_000 - 10 * 99 + 5, name="Newcomer")
        diff = socket.recv(30)
    assert 'data-type="diff" data-base="1" data-removed="p-' in diff
    assert (diff.count("<tr "), "Newcomer" in diff, "Player 99<" in diff) == (2, True, True)


def test_a_new_leader_appears_and_focus_scroll_and_typing_survive(new_board, visitor):
    board, page = new_board(100), visitor()
    open_live(page, board.url)
    page.fill("#search", "half typ")
    expect(page.locator("#results")).to_contain_text("Nobody in this table")
    link = page.locator("#rows a", has_text="Player 50")
    link.focus()
    scrolled = page.evaluate("scrollY")
    board.post("new", 200_000, name="Newcomer")
    board.post(50, 100_000 - 10 * 45 + 5)
    expect(names(page)).to_have_text(
        ["Newcomer", *(f"Player {n}" for n in [*range(1, 45), 50, *range(45, 50), *range(51, 100)])]
    )
    expect(page.locator("[data-total]")).to_have_text("101 players")
    expect(link).to_be_focused()
    expect(page.locator("#search")).to_have_value("half typ")
    assert page.evaluate("scrollY") == scrolled > 0


@pytest.mark.parametrize(
    ("motion", "expected"),
    [("no-preference", ["flash Player 6", "slide Player 5", "slide Player 6"]), ("reduce", [])],
)
def test_rows_slide_and_flash_unless_motion_is_reduced(new_board, visitor, motion, expected):
    board, page = new_board(6), visitor(reduced_motion=motion)
    page.add_init_script(RECORD_ANIMATIONS)
    open_live(page, board.url)
    board.post(6, 100_000 - 45)
    expect(names(page).last).to_have_text("Player 5")
    assert sorted(page.evaluate("animated")) == expected


def test_it_polls_where_sockets_are_blocked(new_board, visitor):
    board, page = new_board(2), visitor()
    page.route_web_socket("**/ws/**", lambda socket: None)
    page.goto(board.url)
    board.post(2, 200_000)
    expect(names(page)).to_have_text(["Player 2", "Player 1"])
    expect(page.locator(".status")).to_have_attribute("data-transport", "polling")


@pytest.mark.parametrize("cause", ["gap", "sleep"])
def test_it_recovers_from_a_lost_frame(new_board, visitor, cause):
    board, page = new_board(3), visitor()
    page.clock.install()
    page.add_init_script("""
        const receive = Object.getOwnPropertyDescriptor(WebSocket.prototype, "onmessage").set;
        Object.defineProperty(WebSocket.prototype, "onmessage", { set(handle) {
            receive.call(this, handle && (event => window.lose ? (window.lose = false) : handle(event)));
        }});
    """)
    open_live(page, board.url)
    page.route(board.url, lambda route: route.abort())
    page.evaluate("window.lose = true")
    board.post(3, 200_000)
    wait_for(lambda: not page.evaluate("window.lose"), what="the frame to be lost")
    if cause == "gap":
        board.post(3, 300_000)
    else:
        page.clock.fast_forward("10:00")
    expect(names(page)).to_have_text(["Player 3", "Player 1", "Player 2"])


@pytest.fixture(scope="module")
def own_site(tmp_path_factory):
    """A site that tests may stop, and a client of it with a key."""
    with RunningSite(tmp_path_factory.mktemp("pages"), workers=1) as site, site.client(site.create_key("game")) as api:
        yield site, api


def test_the_page_is_right_again_after_a_restart(own_site, visitor):
    site, api = own_site
    board, page = Board(site, api, "laps").fill(2), visitor()
    page.clock.install()
    open_live(page, board.url)
    status = page.locator(".status")
    site.process.terminate()
    expect(status).to_have_text("Reconnecting")
    site.process.wait(60)
    page.clock.fast_forward("00:20")
    expect(status).to_have_text("Out of date")
    site.start()
    board.post(2, 200_000)
    expect(names(page)).to_have_text(["Player 2", "Player 1"])
    page.clock.fast_forward("00:25")
    expect(status).to_have_attribute("data-transport", "socket")
    expect(status).to_have_text("Live")


def test_without_redis_a_page_is_stale_or_comes_back_by_itself(own_site, visitor):
    site, api = own_site
    public, private = Board(site, api, "open").fill(2), Board(site, api, "club", visibility="private").fill(1)
    page = visitor()
    page.goto(private.token(1)["url"])
    page.goto(public.url)
    redis = site.redis.pid
    os.kill(redis, signal.SIGSTOP)
    try:
        page.reload()
        expect(page.locator(".status")).to_have_text("Out of date")
        expect(names(page)).to_have_count(2)
        assert page.goto(private.url).status == 503
    finally:
        os.kill(redis, signal.SIGCONT)
    expect(names(page)).to_have_text(["Player 1"])


def test_the_page_moves_on_to_the_next_period_without_a_reload(new_board, visitor):
    board, page = new_board(schedules=[]), visitor()
    board.contest("one", title="Round one", starts_at=from_now(hours=-1), ends_at=from_now(hours=1))
    board.post(1, 5, name="Early", at=from_now(minutes=-5))
    open_live(page, board.url)
    page.fill("#search", "kept")
    board.contest("two", title="Round two", starts_at=from_now(seconds=1), ends_at=from_now(hours=1))
    expect(page.locator("#tab-period")).to_contain_text("Round two")
    expect(page.get_by_role("heading", name="No scores yet")).to_be_visible()
    board.post(2, 1, name="Late")
    expect(names(page)).to_have_text(["Late"])
    expect(page.locator("#search")).to_have_value("kept")
