import re
from html import unescape
from xml.etree import ElementTree

import pytest
from playwright.sync_api import expect

from tests.pages.boards import names


def test_the_builders_snippet_is_live_in_a_sandbox_on_another_site(new_board, visitor, other_site):
    board, page = new_board(20), visitor(permissions=["clipboard-read", "clipboard-write"])
    page.goto(f"{board.url}share/")
    page.get_by_label("Rows", exact=True).fill("3")
    page.get_by_label("Theme").select_option("dark")
    page.get_by_label("Accent").fill("#ff0000")
    page.get_by_label("Highlight a player").fill(board.id(15))
    page.get_by_label("Show a search box").check()
    expect(page.frame_locator("iframe").get_by_role("searchbox")).to_be_visible()
    page.get_by_role("button", name="Copy").first.click()
    expect(page.get_by_role("button", name="Copied")).to_be_visible()
    snippet = page.evaluate("navigator.clipboard.readText()")
    assert 'sandbox="allow-scripts' in snippet
    script = page.get_by_label("Optional script").input_value()

    other_site.html = f'<div style="width:280px">{snippet}</div>{script}'
    page.goto(other_site.origin)
    frame = page.frame_locator("iframe")
    expect(frame.locator(".status")).to_have_attribute("data-transport", "socket")
    expect(frame.locator("header")).to_have_css("border-top-color", "rgb(255, 0, 0)")
    expect(frame.locator("body")).to_have_css("color-scheme", "dark")
    expect(page.locator("iframe")).to_have_attribute(
        "style", re.compile(f"height: {snippet.split('height=')[1][1:4]}px")
    )
    board.post(9, 200_000, name="W" * 64)
    board.post(15, 100_000 - 10 * 12 + 5)
    expect(names(frame)).to_have_text(["W" * 64, "Player 1", "Player 2"])
    expect(frame.locator(".below .rank")).to_have_text("12")
    assert frame.locator("live-board").evaluate("board => board.scrollWidth") <= 280

    frame.get_by_role("searchbox").fill("player 20")
    with page.context.expect_page() as opened:
        frame.get_by_role("link", name="Player 20").click()
    expect(opened.value.get_by_role("heading", level=1)).to_have_text("Player 20")
    assert page.context.cookies() == []


def test_only_embeds_can_be_framed_and_only_by_the_listed_sites(new_board, visitor, other_site, site):
    allowed = new_board(1, embed_origins=[other_site.origin])
    refused, page = new_board(1, embed_origins=["https://example.com"]), visitor()
    paths = [allowed.embed, refused.embed, allowed.path, f"{allowed.path}screen/"]
    other_site.html = "".join(f'<iframe src="{site.url}{path}"></iframe>' for path in paths)
    page.goto(other_site.origin)
    assert [names(page.frame_locator(f"iframe >> nth={n}")).count() for n in range(4)] == [1, 0, 0, 0]


def test_a_private_embed_is_live_with_its_token(new_board, visitor, site):
    board, page = new_board(2, visibility="private"), visitor()
    page.goto(f"{site.url}{board.embed}?token={board.token(1)['token']}")
    expect(page.locator(".status")).to_have_attribute("data-transport", "socket")


def test_ten_rows_fill_a_screen_without_scrolling(new_board, visitor):
    board, page = new_board(12), visitor(viewport={"width": 1920, "height": 1080})
    page.goto(f"{board.url}screen/")
    assert page.evaluate("document.documentElement.scrollHeight") == 1080
    assert names(page).last.bounding_box()["y"] > 850


@pytest.mark.parametrize("query", ["rows=101", "theme=pink", "accent=f00;}", "search=maybe"])
def test_a_bad_option_is_explained_inside_the_frame(new_board, stranger, query):
    response = stranger.get(f"{new_board().embed}?{query}")
    assert response.status_code == 422
    assert f"{query.partition('=')[0].title()} must be" in response.text
    assert "frame-ancestors" not in response.headers["Content-Security-Policy"]
    assert "X-Frame-Options" not in response.headers


def test_a_page_leads_to_oembed_and_has_open_graph_tags(new_board, stranger):
    board = new_board(2, title='A "<b>" cup')
    text = stranger.get(f"{board.path}?period=weekly").text
    assert 'og:title" content="A &quot;&lt;b&gt;&quot; cup · This week"' in text
    assert 'og:description" content="1. Player 1 (99,990) · 2. Player 2' in text
    address = unescape(re.search(r'json\+oembed" href="([^"]*)', text)[1])
    reply = stranger.get(f"{address}&maxwidth=300&maxheight=330").json()
    assert (reply["type"], reply["width"], reply["height"]) == ("rich", 300, 330)
    assert f"{board.embed}?period=weekly&amp;rows=5" in reply["html"]
    assert "<b>" not in reply["html"]
    assert stranger.get(f"{address}&format=xml").status_code == 501
    assert stranger.get("/oembed/", params={"url": f"https://example.com{board.path}"}).status_code == 404


def test_the_picture_is_well_formed_whatever_the_names(new_board, stranger):
    board = new_board(12)
    board.change_player(1, name="</text><script>&\uffff")
    svg = ElementTree.fromstring(stranger.get(f"{board.path}top.svg?theme=dark").content)
    shown = [text.text for text in svg.iterfind("{*}g/{*}svg/{*}text")]
    assert shown == ["</text><script>&", *(f"Player {n}" for n in range(2, 11))]
