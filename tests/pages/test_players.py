import pytest
from playwright.sync_api import expect

from tests.pages.boards import from_now, ids_in, names


def search(client, board, query, **params):
    return ids_in(client.get(f"{board.path}search/", params={"q": query, **params}))


def test_search_ignores_case_and_accents_and_takes_any_word_or_the_id(new_board, stranger):
    board = new_board(150)
    for number, name in enumerate(["Michaela Roth", "MICHAŁ Nowak", "李明", "Anna Nowakowska", "Anna Nowak"], 201):
        board.post(number, 1000 - number, name=name)
    expected = {"michal": [202], "NOWAK mich": [202], "李": [203], "nowak": [202, 205, 204], board.id(120): [120]}
    for query, numbers in (expected | {"nobody": [], "%_'\0": []}).items():
        assert search(stranger, board, query) == [board.id(number) for number in numbers], query
    assert stranger.get(f"{board.path}search/", params={"q": "x" * 129}).status_code == 422


def test_search_finds_one_player_among_many_with_common_names(new_board, stranger):
    other, board = new_board(), new_board()
    other.post_all({"player": other.id(n), "name": "Jon Doe", "score": 1} for n in range(400))
    board.post_all({"player": board.id(n), "name": ["Jon Roe", "Ann Doe"][n % 2], "score": 9} for n in range(800))
    board.post("both", 1, name="Jon Doe", country="PL")
    board.post("leader", 10, name="Jon Best")
    assert search(stranger, board, "jon doe") == [board.id("both")]
    assert search(stranger, board, "jon", segment="country:PL") == [board.id("both")]
    assert search(stranger, board, "jon")[0] == board.id("leader")
    assert "More players match" in stranger.get(f"{board.path}search/?q=jon").text


@pytest.mark.parametrize("scripts", [True, False], ids=["with scripts", "without"])
def test_this_is_me_keeps_my_rank_in_sight_on_a_phone(new_board, visitor, scripts):
    board, page = new_board(200), visitor(java_script_enabled=scripts, viewport={"width": 360, "height": 700})
    page.goto(board.url)
    page.fill("#search", "player 150")
    if not scripts:
        page.keyboard.press("Enter")
    page.get_by_role("button", name="This is me").click()
    card = page.locator(".me")
    expect(card).to_be_in_viewport()
    expect(card.locator(".summary")).to_have_text("My rank#150Top 75%10 behind #149")
    expect(page.locator("#here")).to_have_text("You are here")

    page.get_by_role("button", name="Around me").click()
    expect(card.locator(".name")).to_have_text([f"Player {n}" for n in range(148, 153)])
    if scripts:
        board.post(150, 100_000 - 10 * 120 + 5)
        expect(card.locator(".summary")).to_contain_text("#120Top 60%5 behind #119")
    page.get_by_role("link", name="Show in table").click()
    expect(page.locator("#rows [data-sought]")).to_contain_text("Player 150")
    page.get_by_role("button", name="Around me").click()
    page.get_by_role("button", name="Not me").click()
    expect(page.get_by_role("link", name="Find yourself")).to_be_attached()


def test_the_gap_reaches_past_a_run_of_shared_ranks(new_board, stranger):
    board = new_board(ties="shared")
    board.post_all({"player": board.id(n), "score": 7 if n else 10} for n in range(8))
    assert "<b>3</b> behind #1" in stranger.get(f"{board.path}me/?player={board.id(7)}").text
    assert "<b>3</b> ahead of #2" in stranger.get(f"{board.path}me/?player={board.id(0)}").text


def test_a_player_link_signs_in_until_it_is_revoked(new_board, visitor):
    board, page = new_board(9, visibility="private"), visitor()
    board.change_player(5, friends=[board.id(8), board.id(2)])
    page.goto(board.token(5)["url"])
    assert page.url == board.url
    assert page.evaluate("document.cookie") == ""
    expect(page.locator(".me .place strong")).to_have_text("#5")
    expect(page.locator(".status")).to_have_attribute("data-transport", "socket")

    page.get_by_role("link", name="Friends").click()
    expect(names(page)).to_have_text(["Player 2", "Player 5", "Player 8"])
    board.post(8, 200_000)
    expect(names(page)).to_have_text(["Player 8", "Player 2", "Player 5"])

    board.call("DELETE", f"/api/v1/player-tokens/{board.id(5)}")
    expect(page.get_by_role("heading", name="Nothing to see here")).to_be_visible()


def test_only_a_link_is_swapped_for_a_cookie(new_board, stranger, pages_api):
    board = new_board(1)
    for token in ("lbp_wrong", "", board.token(1)["token"], pages_api.headers["Authorization"].split()[1]):
        response = stranger.get(board.path, params={"token": token})
        assert (response.status_code, response.headers.get("Set-Cookie")) == (401, None)
        assert f'href="{board.path}">Go on' in response.text


def test_this_is_me_unlocks_nothing(new_board, stranger):
    board, private = new_board(3), new_board(1, visibility="private")
    board.change_player(1, friends=[board.id(3)])
    stranger.post(f"{board.path}choose/", data={"action": "me", "player": board.id(1)})
    assert '<tbody id="rows"></tbody>' in stranger.get(f"{board.path}friends/").text
    assert stranger.get(private.path).status_code == 404


def test_anyone_can_follow_players(new_board, visitor):
    board, page = new_board(9), visitor()
    for number in (7, 3):
        page.goto(f"{board.url}player/?id={board.id(number)}")
        page.get_by_role("button", name="Follow").click()
        expect(page.locator("#tab-following")).to_have_attribute("aria-current", "page")
    expect(names(page)).to_have_text(["Player 3", "Player 7"])
    names(page).first.click()
    page.get_by_role("button", name="Unfollow").click()
    expect(names(page)).to_have_text(["Player 7"])


def test_a_full_list_of_followed_players_says_so_and_loses_nobody(new_board, stranger):
    board = new_board()
    board.post_all(
        {"player": (id := board.id(f"{n}|;李".ljust(100, "x"))), "name": id[:20], "score": 1} for n in range(30)
    )
    ids = ids_in(stranger.get(board.path))
    replies = [stranger.post(f"{board.path}choose/", data={"action": "follow", "player": id}) for id in ids]
    taken = [id for id, reply in zip(ids, replies, strict=True) if reply.status_code == 303]
    assert "unfollow one first" in replies[-1].text
    assert ids_in(stranger.get(f"{board.path}following/")) == taken != []


def test_another_site_cannot_post_a_choice(new_board, stranger):
    form, headers = {"action": "me", "player": "x"}, {"Origin": "https://example.com"}
    assert stranger.post(f"{new_board().path}choose/", data=form, headers=headers).status_code == 403


def test_the_player_page_has_standings_results_and_a_chart(new_board, visitor):
    board, other, unlisted, page = new_board(3), new_board(), new_board(visibility="unlisted"), visitor()
    board.post(2, 123, at=from_now(days=-30), metadata={"map": "secret-map"})
    board.call("DELETE", f"{board.api_path}/scores/{board.post(2, 456)['id']}")
    for one in (other, unlisted):
        one.post_all([{"player": board.id(2), "score": 1}])
    page.goto(board.url)
    names(page).nth(1).click()
    titles = [f"Board {one.slug} {period}" for one in (board, other) for period in ("All time", "This week")]
    expect(page.locator(".placing h3")).to_have_text(titles)
    expect(page.locator(".placing strong")).to_have_text(["#2", "#2", "#1", "#1"])
    expect(page.locator(".history td.score")).to_have_text(["99,980", "123"])
    expect(page.locator(".progress circle")).to_have_count(2)
    assert "secret-map" not in page.content()
    board.call("PUT", board.api_path, {"public_metadata": True})
    page.reload()
    expect(page.locator(".history")).to_contain_text("secret-map")
