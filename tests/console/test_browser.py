"""The console in Chromium, against the running site."""

import re
import secrets
import time

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.harness.site import wait_for

PATIENCE = 30_000


@pytest.fixture
def console(site, page):
    """Signed in as the first start's admin, on the overview of a new game."""
    problems = []
    page.on("console", lambda message: message.type == "error" and problems.append(message.text))
    page.on("pageerror", lambda error: problems.append(str(error)))
    page.goto(f"{site.url}/manage/")
    send(page, "Sign in", Username="admin", Password=site.admin_password)
    follow(page, "New game")
    send(page, "Create game", Title=f"Club {secrets.token_hex(4)}")
    yield page
    assert problems == []


def follow(page, *links):
    for link in links:
        page.get_by_role("link", name=re.compile(f"^{link}")).first.click()
        page.wait_for_load_state()


def send(page, button, **fields):
    for label, value in fields.items():
        page.get_by_label(re.compile(f"^{label}")).first.fill(value)
    with page.expect_navigation():
        page.get_by_role("button", name=button).click()


def new_board(page, preset, **fields):
    slug = f"board-{secrets.token_hex(4)}"
    follow(page, "New board", preset)
    send(page, "Create board", Title=slug.replace("-", " ").title(), **fields)
    return slug


def solve(page, team, penalty):
    send(page, "Save result", Player=team, Solved="1", Penalty=str(penalty))
    expect(page.get_by_role("status")).to_contain_text(f"Saved: 1 for {team}")


def shows(viewer, *teams):
    expect(viewer.locator("#rows .name")).to_have_text(list(teams), timeout=PATIENCE)


def test_a_contest_from_creation_to_the_archive(site, console, browser):
    slug = new_board(console, "ICPC-style contest", Grace="0")
    send(console, "Schedule contest", Title="Winter final")
    with browser.new_context() as public:
        viewer = public.new_page()
        viewer.goto(f"{site.url}/b/{slug}/")
        viewer.evaluate("window.neverReloaded = true")
        follow(console, "Enter a result")
        for team, penalty in (("Otters", 10), ("Lynxes", 20), ("Herons", 30), ("Moths", 5)):
            solve(console, team, penalty)
        shows(viewer, "Moths", "Otters", "Lynxes", "Herons")

        follow(console, "Periods", "Freeze now")
        send(console, "Freeze now")
        expect(viewer.get_by_text("Standings are frozen")).to_be_visible(timeout=PATIENCE)
        follow(console, "Enter a result")
        solve(console, "Herons", 40)
        follow(console, "Standings")
        expect(console.get_by_text("Live table")).to_be_visible()
        expect(console.locator(".standings bdi")).to_have_text(["Herons", "Moths", "Otters", "Lynxes"])

        # The void reaches the frozen table, and the hidden result that came before it does not.
        follow(console, "History")
        console.get_by_role("row", name="Moths").get_by_role("link", name="Void").click()
        send(console, "Void result", Reason="Entered for the wrong contest")
        shows(viewer, "Otters", "Lynxes", "Herons")

        follow(console, "Periods", "End now")
        send(console, "End now")
        expect(console.get_by_text("cannot become final until the freeze is lifted")).to_be_visible()
        follow(console, "Lift the freeze")
        send(console, "Lift the freeze")
        shows(viewer, "Herons", "Otters", "Lynxes")
        expect(console.locator("#period-winter-final .badge")).to_have_text("Final", timeout=PATIENCE)
        expect(viewer.locator("#about")).to_contain_text("Final", timeout=PATIENCE)
        shows(viewer, "Herons", "Otters", "Lynxes")
        assert viewer.evaluate("window.neverReloaded")

    follow(console, "Club", "Audit log")
    expect(console.get_by_role("row", name="Result voided")).to_contain_text("Entered for the wrong contest")


def test_a_key_is_made_once_used_and_revoked_on_every_worker(site, console):
    follow(console, "API keys")
    send(console, "Make key", What="Game server")
    key = console.locator("#secret").inner_text()

    def statuses():
        # A new connection each time, so that both workers answer.
        with site.client(key) as client:
            return {client.get("/api/v1/boards", headers={"Connection": "close"}).status_code for _ in range(20)}

    assert statuses() == {200}

    def use_is_shown():
        time.sleep(1)
        console.reload()
        return "Never used" not in console.content()

    wait_for(use_is_shown, 60)
    expect(console.get_by_role("link", name="Revoke")).to_have_count(1)
    follow(console, "Revoke")
    send(console, "Revoke key")
    assert statuses() == {401}


def test_the_sentence_and_the_suggestions_follow_the_typing(console):
    follow(console, "New board", "High score")
    console.get_by_label("Best is").first.select_option("asc")
    expect(console.get_by_role("status")).to_contain_text("lowest score wins", timeout=PATIENCE)
    send(console, "Create board", Title=secrets.token_hex(4))
    follow(console, "Enter a result")
    console.get_by_text("Name, country").click()
    send(console, "Save result", Player="7", Score="1", Name="Zoë Otter")
    console.get_by_label("Player", exact=True).fill("zoe")
    expect(console.locator("#players option")).to_have_attribute("value", "7", timeout=PATIENCE)


def test_a_new_board_starts_in_the_browsers_time_zone(console):
    console.context.new_cdp_session(console).send("Emulation.setTimezoneOverride", {"timezoneId": "Asia/Tokyo"})
    follow(console, "New board", "Golf")
    expect(console.get_by_label("Time zone")).to_have_value("Asia/Tokyo")


def test_a_page_that_refreshes_itself_goes_to_sign_in_when_the_session_ends(console):
    new_board(console, "High score")
    console.context.clear_cookies()
    expect(console.get_by_role("heading", name="Sign in")).to_be_visible(timeout=PATIENCE)
    assert "/manage/sign-in/" in console.url


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_every_tab_fits_a_phone_and_is_accessible(console, scheme):
    console.set_viewport_size({"width": 360, "height": 740})
    console.emulate_media(color_scheme=scheme)

    def tabs():
        return console.locator(".tabs a").evaluate_all("links => links.map((link) => link.href)")

    addresses = tabs()
    new_board(console, "High score")
    follow(console, "Enter a result")
    send(console, "Save result", Player="W" * 128, Score="9223372036854775807")
    for address in addresses + tabs():
        console.goto(address)
        assert console.evaluate("document.documentElement.scrollWidth") <= 360, address
        found = Axe().run(console)
        assert not found.violations_count, f"{address}\n{found.generate_report()}"
