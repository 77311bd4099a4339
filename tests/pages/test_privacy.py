import pytest
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from tests.harness.site import wait_for
from tests.pages.boards import from_now, ids_in


def routes(board, player):
    pages = ["", "friends/", "following/", "periods/", "share/", "top.svg", "screen/", f"search/?q={player}"]
    pages += [f"me/?player={player}", f"player/?id={player}", f"?player={player}"]
    embeds = [f"?player={player}", f"search/?q={player}"]
    oembed = f"/oembed/?url={board.url}"
    return [board.path + page for page in pages] + [board.embed + embed for embed in embeds] + [oembed]


def test_a_private_board_looks_like_no_board_on_every_route(new_board, stranger, pages_api):
    board = new_board(2, visibility="private")
    for route in routes(board, board.id(1)):
        private, unknown = stranger.get(route), stranger.get(route.replace(board.slug, "unknown"))
        assert (private.status_code, private.text) == (404, unknown.text), route
        assert pages_api.get(route).status_code == 200, route


def test_a_private_socket_takes_the_cookie_only_from_this_site(new_board, stranger, site):
    board = new_board(1, visibility="private")
    cookie = stranger.get(board.token(1)["url"]).headers["Set-Cookie"].partition(";")[0]
    address = f"{site.ws_url}/ws/pages/{board.slug}/?game={cookie.partition('=')[0].removeprefix('player-')}"
    with connect(address, origin=site.url, additional_headers={"Cookie": cookie}, proxy=None) as socket:
        assert "Player 1" in socket.recv(30)
    for origin, headers in (("https://example.com", {"Cookie": cookie}), (site.url, {})):
        with pytest.raises(InvalidStatus, match="404"):
            connect(address, origin=origin, additional_headers=headers, proxy=None)


def test_a_private_embed_takes_a_token_but_no_cookie_or_strong_key(new_board, stranger, pages_api):
    board = new_board(1, visibility="private")
    grant = board.token(1)
    stranger.get(grant["url"])
    for route in (board.embed, f"{board.path}top.svg"):
        assert stranger.get(route).status_code == 404
        assert "Player 1" in stranger.get(route, params={"token": grant["token"]}).text
        assert stranger.get(route, params={"token": pages_api.headers["Authorization"].split()[1]}).status_code == 403


def test_the_home_page_lists_public_boards_only(new_board, stranger):
    boards = [new_board(1, visibility=visibility) for visibility in ("public", "unlisted", "private")]
    text, number = "", 1
    while (response := stranger.get("/", params={"page": number})).status_code == 200:
        text, number = text + response.text, number + 1
    assert [board.slug in text for board in boards] == [True, False, False]
    assert 'content="noindex"' in stranger.get(boards[1].path).text


def test_a_freeze_changes_no_byte_of_any_route(new_board, stranger):
    board = new_board(schedules=["all-time"])
    board.post_all({"player": board.id(n), "name": f"Old {n}", "score": n, "at": from_now(hours=-1)} for n in range(12))
    board.contest("cup", starts_at=from_now(hours=-2), ends_at=from_now(hours=2), freezes_at=from_now(minutes=-5))
    everything = [*routes(board, board.id(1)), *routes(board, board.id("late")), f"{board.path}search/?q=hidden"]
    wait_for(lambda: all(stranger.get(board.path, params={"period": p}).is_success for p in ("cup", "all-time")))
    before = [stranger.get(route).text for route in everything]
    assert "Standings are frozen" in before[0]

    board.post(1, 777_777, name="Hidden Name", country="BR")
    board.post("late", 888_888, name="Hidden Newcomer")
    assert [stranger.get(route).text for route in everything] == before
    assert ids_in(stranger.get(f"{board.path}search/?q=old 1"))[0] == board.id(1)

    stranger.get(board.token(1)["url"])
    assert "777,777" in stranger.get(f"{board.path}me/").text
    assert "888,888" not in stranger.get(f"{board.path}me/?player={board.id('late')}").text


def test_a_banned_player_is_on_no_route(new_board, stranger):
    board = new_board(3)
    board.change_player(1, name="Cheater")
    assert "Cheater" in stranger.get(board.path).text
    board.change_player(1, banned=True)
    for route in routes(board, board.id(1)):
        assert "Cheater" not in stranger.get(route).text, route
    assert ids_in(stranger.get(f"{board.path}search/?q=cheater")) == []
