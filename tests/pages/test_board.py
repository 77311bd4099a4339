import re

import pytest
from playwright.sync_api import expect

from boards.models import countries
from tests.harness.site import ROOT, wait_for
from tests.pages.boards import from_now, ids_in, names

ODD_NAMES = ["<script>alert(1)</script>", "فريق 7", "李", "🐙🔥", "W" * 64, '"><!--rows--><b>', "\u202eright to left"]


@pytest.mark.parametrize("scripts", [True, False], ids=["with scripts", "without"])
def test_every_view_has_its_own_address_and_back_works(new_board, visitor, scripts):
    board, page = new_board(230), visitor(java_script_enabled=scripts)
    first = names(page).first
    page.goto(board.url)
    expect(page.locator("[data-total]")).to_have_text("230 players")

    page.get_by_role("link", name="Next").click()
    expect(first).to_have_text("Player 101")
    page.get_by_label("Jump to rank").fill("217")
    page.keyboard.press("Enter")
    expect(first).to_have_text("Player 217")
    page.click("#tab-segment-1")
    page.get_by_role("link", name="Poland 115").click()
    expect(first).to_have_text("Player 2")
    page.click("#tab-period")
    page.get_by_role("link", name="This week").click()
    expect(page).to_have_url(f"{board.url}?period=weekly&segment=country:PL")

    page.go_back()
    expect(page.locator("#tab-period")).to_contain_text("All time")
    page.go_back()
    expect(first).to_have_text("Player 217")


def test_menus_work_by_keyboard(new_board, visitor):
    board, page = new_board(4), visitor()
    page.goto(board.url)
    page.focus("#tab-following")
    for key in ("Tab", "Enter", "Tab", "Escape"):
        page.keyboard.press(key)
    expect(page.locator("#tab-segment-1")).to_be_focused()
    expect(page.locator(".menu[open]")).to_have_count(0)
    for key in ("Enter", "Tab", "Enter"):
        page.keyboard.press(key)
    expect(names(page)).to_have_text(["Player 1", "Player 3"])
    expect(page.locator("#tab-segment-1")).to_have_text("Japan")


@pytest.mark.parametrize("width", [360, 1280])
def test_odd_names_stay_text_and_move_no_column(new_board, visitor, width):
    board, page = new_board(4), visitor(viewport={"width": width, "height": 800}, reduced_motion="reduce")
    edges = """rows => [...new Set(rows.map(row => [".rank", ".avatar", ".score"].map(
        cell => row.querySelector(cell).getBoundingClientRect().x).join() + " " + row.offsetHeight))]"""
    rows = page.locator("#rows tr:nth-child(n+4)")
    page.goto(board.url)
    before = rows.evaluate_all(edges)
    for number, name in enumerate(ODD_NAMES):
        board.post(f"odd{number}", 50_000 - number, name=name)
    for _ in ("by socket", "by page"):
        expect(names(page)).to_have_count(4 + len(ODD_NAMES))
        assert names(page).all_text_contents()[4:] == ODD_NAMES
        assert rows.evaluate_all(edges) == before
        assert page.evaluate("document.documentElement.scrollWidth") == width
        page.reload()


def test_a_page_with_a_hundred_flags_is_under_100_kb_and_comes_from_this_site(new_board, visitor, site):
    board, page = new_board(), visitor(viewport={"width": 1280, "height": 6000})
    codes = list(countries.names())[:100]
    board.post_all(
        {"player": board.id(code), "name": countries.names()[code], "score": 1, "country": code} for code in codes
    )
    page.goto(board.url)
    resources = "performance.getEntries().filter(e => e.encodedBodySize).map(e => [e.name, e.encodedBodySize])"
    wait_for(lambda: sum("/flags/" in name for name, _ in page.evaluate(resources)) >= 100, what="the flags")
    loaded = dict(page.evaluate(resources))
    assert all(name.startswith(site.url) for name in loaded)
    assert sum(loaded.values()) < 100_000


def test_the_games_avatar_is_shown_and_learns_nothing_of_the_page(new_board, visitor):
    board, page, asked = new_board(1), visitor(), []
    board.change_player(1, avatar="https://avatars.example/1.png?a=1&b=2")

    def answer(route):
        asked.append((route.request.url, route.request.headers.get("referer", "")))
        route.fulfill(path=ROOT / "static/icon.png")

    page.route("https://avatars.example/**", answer)
    page.goto(board.url)
    expect(page.locator("#rows .avatar img")).to_have_js_property("naturalWidth", 256)
    assert set(asked) == {("https://avatars.example/1.png?a=1&b=2", "")}


def test_the_countdown_is_in_the_viewers_zone(new_board, visitor):
    board, page = new_board(schedules=[]), visitor(timezone_id="Asia/Tokyo", locale="en-GB")
    board.contest("cup", starts_at=from_now(hours=-1), ends_at="2099-03-01T20:00:00Z")
    page.goto(board.url)
    expect(page.locator(".facts")).to_contain_text(re.compile(r"Ends in \d+d \d+h 2 Mar 2099, 05:00"))


def test_the_compressed_page_is_the_plain_one_and_follows_the_count(new_board, stranger):
    board = new_board(101)
    for total in (101, 102):
        zipped = stranger.get(board.path)
        plain = stranger.get(board.path, headers={"Accept-Encoding": "gzip;q=0"})
        assert (zipped.headers["Content-Encoding"], plain.headers.get("Content-Encoding")) == ("gzip", None)
        assert ids_in(zipped) == ids_in(plain) == [board.id(n) for n in range(1, 101)]
        assert f"{total} players" in zipped.text
        board.post("last", 1)


def test_an_unchanged_page_answers_304(new_board, stranger):
    board = new_board(3)
    known = {"If-None-Match": stranger.get(board.path).headers["ETag"]}
    assert stranger.get(board.path, headers=known).status_code == 304
    board.post(4, 1)
    assert stranger.get(board.path, headers=known).status_code == 200


def test_a_rank_past_the_end_shows_the_last_page(new_board, stranger):
    board = new_board(102)
    assert ids_in(stranger.get(board.path, params={"rank": "#1,000,000"})) == [board.id(101), board.id(102)]


def test_scores_are_formatted_and_equal_names_get_their_ids(new_board, stranger):
    board = new_board(columns=[{"name": "Lap", "kind": "duration", "places": 3}, {"name": "Coins"}])
    for number in (1, 2):
        board.post(number, f"89.17{number}", tiebreakers=[1200], name="Alex")
    text = stranger.get(board.path).text
    for expected in ("1:29.171", "1,200", "shortest lap wins", f"<small><bdi>{board.id(2)}</bdi></small>"):
        assert expected in text


def test_movement_since_the_day_began(new_board, stranger, site):
    board = new_board(4)
    site.manage(
        "shell",
        "-c",
        "from django.utils.timezone import now; from boards.ledger import movement;"
        "from boards.standings import catalog;"
        f"board = catalog.refresh().boards['{board.slug}']; movement.mark(board, board.open_periods, now())",
    )
    board.post(4, 200_000)
    board.post(5, 1)
    assert re.findall(r'class="move [^>]*>([^<]*)', stranger.get(board.path).text) == ["▲3", "▼1", "▼1", "▼1", "new"]


def test_a_past_period_keeps_its_winners(new_board, stranger):
    board = new_board(schedules=[], grace_seconds=0)
    board.contest("cup", title="Spring Cup", starts_at=from_now(hours=-2), ends_at=from_now(hours=1))
    board.post(1, 5, name="Winner", at=from_now(minutes=-90))
    board.contest("cup", ends_at=from_now(hours=-1))
    wait_for(lambda: "<b>Final</b>" in stranger.get(f"{board.path}?period=cup").text, what="the contest to be final")
    assert "Spring Cup" in stranger.get(f"{board.path}periods/").text
    for page in ("periods/", "?period=cup", "search/?period=cup&q=winner"):
        assert ids_in(stranger.get(board.path + page)) == [board.id(1)]


@pytest.mark.parametrize(
    ("query", "status", "cause"),
    [
        ("rank=0", 422, "Rank must be a whole number"),
        ("rank=" + "9" * 5000, 422, "Rank must be a whole number"),
        ("player=%00", 422, "printable"),
        ("segment=planet:mars", 422, "Segment must be country:VALUE"),
        ("period=%3Cb%3E", 404, "no such period"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_bad_query_gets_a_page_that_names_the_cause(new_board, stranger, query, status, cause):
    response = stranger.get(f"{new_board().path}?{query}")
    assert (response.status_code, response.headers["Content-Type"]) == (status, "text/html; charset=utf-8")
    assert cause in response.text


def test_a_proxys_password_is_not_taken_for_a_key(new_board, stranger):
    board = new_board(1)
    assert ids_in(stranger.get(board.path, auth=("staging", "password"))) == [board.id(1)]


def test_unknown_paths_and_missing_slashes(stranger):
    assert "<h1>Nothing to see here</h1>" in stranger.get("/no/such/page").text
    assert stranger.get("/api/v1/nothing").json()["status"] == 404
    assert stranger.get("/b/some?rank=3").headers["Location"] == "/b/some/?rank=3"
    assert stranger.get("/manage").headers["Location"] == "/manage/"
