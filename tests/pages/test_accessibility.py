import pytest
from axe_playwright_python.sync_playwright import Axe

from tests.pages.boards import from_now


@pytest.mark.parametrize(("scheme", "width"), [("light", 1280), ("dark", 360)])
def test_axe_finds_no_violation(new_board, visitor, site, scheme, width):
    board, empty = new_board(12), new_board(schedules=[])
    board.post(5, 1, at=from_now(days=-1))
    empty.contest("cup", starts_at=from_now(hours=-2), ends_at=from_now(hours=2), freezes_at=from_now(hours=-1))
    page = visitor(color_scheme=scheme, viewport={"width": width, "height": 800}, reduced_motion="reduce")
    page.request.post(f"{board.url}choose/", form={"action": "me", "player": board.id(5)})
    tabs = ["?period=weekly", "friends/", "search/?q=1", f"player/?id={board.id(5)}", "periods/", "share/", "screen/"]
    embed = f"{board.embed}?search=1&accent=ff0&player={board.id(12)}"
    found = {}
    for path in ["/", "/nothing/", empty.path, embed, *(board.path + tab for tab in tabs)]:
        page.goto(site.url + path)
        results = Axe().run(page, options={"resultTypes": ["violations"], "iframes": False})
        if results.violations_count:
            found[path] = results.generate_report()
        assert page.evaluate("document.documentElement.scrollWidth") <= width, path
    assert not found, "\n".join(f"{path}\n{report}" for path, report in found.items())
