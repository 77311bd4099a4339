import json
import secrets
import socket
import time

import pytest
from websockets.exceptions import ConnectionClosed, InvalidStatus
from websockets.sync.client import connect

from boards.rules import limits
from tests.harness.site import wait_for


@pytest.fixture(scope="module")
def key(site):
    return site.create_key("live-tests")


class Board:
    def __init__(self, site, key):
        self.slug, self.client = f"live-{secrets.token_hex(4)}", site.client(key)
        self.path, self.url = f"/api/v1/boards/{self.slug}", f"{site.ws_url}/ws/boards/{self.slug}/"
        self.put()

    def put(self, **rules):
        self.client.put(self.path, json=rules).raise_for_status()

    def post(self, scores, **fields):
        batch = [{"player": player, "score": score, **fields} for player, score in scores.items()]
        self.client.post(f"{self.path}/scores/batch", json={"scores": batch}).raise_for_status()

    def rows(self):
        return self.client.get(f"{self.path}/top").json()["rows"]

    def watch(self, query="", **options):
        return connect(self.url + query, proxy=None, **options)


@pytest.fixture
def board(site, key):
    return Board(site, key)


def frame(link):
    return json.loads(link.recv(20))


def follow(link, wanted):
    """Apply frames as a client would, until the table is the wanted one. Returns their types."""
    table, version, types = {}, None, []
    while sorted(table.values(), key=lambda row: row["position"]) != wanted():
        message = frame(link)
        if message["type"] == "snapshot":
            table = {}
        else:
            assert message["base"] == version
        for player in message.get("removed", ()):
            del table[player]
        table |= {row["player"]: {k: v for k, v in row.items() if k != "delta"} for row in message["rows"]}
        version = message["version"]
        types.append(message["type"])
    return types


def test_a_diff_has_who_entered_moved_and_left(board):
    board.post({f"p{n}": 1000 - n for n in range(101)})
    with board.watch() as link:
        first = frame(link)
        assert (first["type"], first["rows"]) == ("snapshot", board.rows())
        board.post({"new": 903})
        diff = frame(link)
        assert (diff["type"], diff["base"], diff["removed"]) == ("diff", first["version"], ["p99"])
        assert [(row["player"], row["position"], row["delta"]) for row in diff["rows"]] == [
            ("new", 99, None),
            ("p98", 100, "0"),
        ]
        board.post({"p0": 1007})
        assert [(row["player"], row["delta"]) for row in frame(link)["rows"]] == [("p0", "7")]


def test_a_change_below_the_top_sends_nothing(board):
    board.post({"a": 3, "b": 2})
    with board.watch("?limit=2") as link:
        frame(link)
        board.post({"c": 1})
        with pytest.raises(TimeoutError):
            link.recv(1.5)


def test_a_rename_and_a_segment_reach_the_socket(board):
    player = secrets.token_hex(4)
    board.post({player: 1}, country="NO")
    board.post({"elsewhere": 2})
    with board.watch("?segment=country:nor") as link:
        assert [row["player"] for row in frame(link)["rows"]] == [player]
        board.client.put(f"/api/v1/players/{player}", json={"name": "Renamed"})
        assert [row["name"] for row in frame(link)["rows"]] == ["Renamed"]


def test_a_burst_is_sent_as_at_most_ten_frames_a_second(board):
    with board.watch(max_queue=None) as link:
        started = time.monotonic()
        for n in range(60):
            board.post({f"p{n % 7}": n})
        wanted = board.rows()
        types = follow(link, lambda: wanted)
        assert len(types) <= 2 + 10 * (time.monotonic() - started)


def test_a_reader_that_stalls_delays_nobody_and_then_gets_a_snapshot(site, board):
    narrow = socket.socket()
    narrow.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 2048)
    narrow.connect(("127.0.0.1", site.port))
    players = [f"{board.slug}-{n:0100}" for n in range(100)]
    with board.watch(sock=narrow, max_queue=1) as stalled, board.watch() as prompt:
        frame(prompt)
        for turn in range(25):
            board.post(dict.fromkeys(players, turn))
            assert frame(prompt)["rows"][0]["score"] == str(turn)
        wanted = board.rows()
        types = follow(stalled, lambda: wanted)
    assert types.count("snapshot") >= 2
    assert len(types) < 25


@pytest.mark.parametrize(("query", "status"), [("?period=never", 404), ("?segment=x", 422), ("?live=true", 403)])
def test_a_bad_request_is_refused_with_its_reason(board, query, status):
    with pytest.raises(InvalidStatus) as refusal:
        board.watch(query)
    assert refusal.value.response.status_code == status
    assert query[1:5] in json.loads(refusal.value.response.body)["detail"]


def test_a_board_that_turns_private_keeps_only_those_with_a_key(board, key):
    with board.watch() as stranger, board.watch(additional_headers={"Authorization": f"Bearer {key}"}) as owner:
        frame(stranger), frame(owner)
        board.put(visibility="private")
        board.post({"secret": 1})
        assert frame(owner)["rows"][0]["player"] == "secret"
        with pytest.raises(ConnectionClosed) as closed:
            stranger.recv(20)
    assert closed.value.rcvd.code == 4404
    with pytest.raises(InvalidStatus, match="404"):
        board.watch()


def test_a_revoked_token_closes_its_socket(board):
    board.put(visibility="private")
    token = board.client.post("/api/v1/player-tokens", json={"player": board.slug}).json()["token"]
    with board.watch(subprotocols=["bearer", token]) as link:
        assert (link.subprotocol, frame(link)["type"]) == ("bearer", "snapshot")
        board.client.delete(f"/api/v1/player-tokens/{board.slug}")
        with pytest.raises(ConnectionClosed) as closed:
            link.recv(20)
    assert closed.value.rcvd.code == 4401


def test_one_address_cannot_watch_views_without_bound(board):
    board.put(segments=["region"])
    address, links = {"X-Forwarded-For": "192.0.2.7"}, []
    try:
        with pytest.raises(InvalidStatus, match="429"):
            # The site has two processes.
            for n in range(2 * limits.VIEWS_PER_ADDRESS + 1):
                links.append(board.watch(f"?segment=region:{n}", additional_headers=address))
        assert len(links) >= limits.VIEWS_PER_ADDRESS
    finally:
        for link in links:
            link.close()

    def admitted():
        try:
            with board.watch("?segment=region:other", additional_headers=address):
                return True
        except InvalidStatus:
            return False

    wait_for(admitted)
