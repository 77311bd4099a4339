"""Every public route and socket, before and during a freeze."""

import io
import re
import time
import zipfile
from contextlib import ExitStack
from datetime import UTC, datetime, timedelta
from itertools import product

import pytest
from websockets.sync.client import connect

from boards.api.routing import ROUTES
from boards.live.routing import application
from boards.pages.bodies import KEPT_SECONDS
from tests.console.routes import routes
from tests.harness.site import RunningSite, wait_for

BOARD = "/api/v1/boards/final"
PARTS = {"board": "final", "slug": "final", "period": "cup", "player": "ann", "id": "0"}
# /metrics is the operator's, behind a token of its own. The regular expression is the page for unknown addresses.
PATTERNS = [pattern for pattern, _ in routes() if not pattern.startswith(("/manage/", "/metrics", "/^"))]
SOCKETS = [f"/{route.pattern}" for route in application.routes if str(route.pattern)]
VIEWS = ["", "period=all-time", "period=weekly&segment=country:DE", "period=last-7-days", "segment=country:JP"]
QUERIES = [
    *(f"{view}&player=ann&id=ann&q=ann&around=2&score=35" for view in VIEWS),
    *(f"player={player}&id={player}&q={word}" for player, word in (("newcomer", "newcomer"), ("bob", "renamed"))),
    "player=cat&id=cat&q=cat&approximate=true&format=json&limit=2&offset=1&rank=2&rows=2",
    "player=dan&format=xlsx",
    "player=ann&live=true",
]
CLOCK_HEADERS = {"date", "content-length"}
FREEZE_MARKS = re.compile(r'"(frozen|freezes_at)": ?[^,}]+')
RANKED = re.compile(r"<tr\b.*?</tr>|<li\b[^>]*data-player.*?</li>", re.DOTALL)


def filled(pattern):
    return re.sub(r"<(?:\w+:)?(\w+)>", lambda part: PARTS[part[1]], pattern)


def address(pattern, query):
    """The API refuses a parameter that its route does not have."""
    path = filled(pattern)
    for route in ROUTES:
        if route.method == "GET" and route.query and f"/api/v1{route.path}".format(**PARTS) == path:
            query = "&".join(part for part in query.split("&") if part.split("=")[0] in route.query.__struct_fields__)
    return f"{path}?{query}"


def content(response):
    if response.content.startswith(b"PK"):
        workbook = zipfile.ZipFile(io.BytesIO(response.content))
        # docProps holds the time of the download.
        return "".join(workbook.read(name).decode() for name in workbook.namelist() if "docProps" not in name)
    return response.text


def walk(site, token):
    """All that a stranger, and a signed-in player who posts nothing, can fetch."""
    seen = {}
    for who, credential in (("stranger", None), ("player", token)):
        with site.client(credential) as client:
            for pattern, query in product(PATTERNS, QUERIES):
                response = client.get(address(pattern, f"{query}&url={site.url}/b/final/"))
                assert response.status_code < 500 or response.status_code == 501, response.url
                headers = {name: value for name, value in response.headers.items() if name not in CLOCK_HEADERS}
                seen[pattern, query, who] = response.status_code, headers, content(response)
    for pattern, view in product(SOCKETS, VIEWS):
        with connect(f"{site.ws_url}{filled(pattern)}?{view}", proxy=None) as link:
            seen[pattern, view, "stranger"] = 101, {}, re.sub(r'version"?[:=]"?\d+', "", link.recv(30))
    return seen


def standings_in(seen):
    """Without what rightly changes as a freeze begins: the notice, its time, and so the ETag."""
    return {
        key: (status, RANKED.findall(body) if body.lstrip().startswith("<") else FREEZE_MARKS.sub("", body))
        for key, (status, _, body) in seen.items()
    }


def differing(one, other):
    return sorted(key for key in one if one[key] != other[key])


def post(api, player, score, **fields):
    return api.post(f"{BOARD}/scores", json={"player": player, "score": score, **fields}).raise_for_status().json()


def start_contest(api):
    now = datetime.now(UTC)
    # A zone in which it is about noon, so that no day or week ends during the test.
    zone = f"Etc/GMT{now.hour - 12:+}"
    schedules = ["all-time", "weekly", "last-7-days"]
    api.put(BOARD, json={"schedules": schedules, "timezone": zone, "public_metadata": True}).raise_for_status()
    dates = {"starts_at": (now - timedelta(hours=1)).isoformat(), "ends_at": (now + timedelta(hours=1)).isoformat()}
    api.put(f"{BOARD}/periods/cup", json=dates).raise_for_status()
    wait_for(lambda: '"period":"cup"' in api.get("/api/v1/events").text, what="the worker to start the contest")
    for player, score, country in (("ann", 10, "DE"), ("bob", 20, "DE"), ("cat", 30, "FR"), ("dan", 40, "US")):
        post(api, player, score, name=player.title(), country=country, match="first")
    api.put("/api/v1/players/dan", json={"friends": ["ann", "newcomer"]}).raise_for_status()
    return api.post("/api/v1/player-tokens", json={"player": "dan"}).json()["token"]


def play_on(api):
    post(api, "ann", 987654, metadata={"replay": "hidden"})
    post(api, "newcomer", 35, name="Newcomer", country="JP")
    post(api, "bob", 1, name="Renamed", country="JP")
    post(api, "cat", 5, match="first", replace=True)
    api.put("/api/v1/players/ann", json={"name": "Renamed Ann", "country": "JP"}).raise_for_status()
    api.delete(f"{BOARD}/scores/{post(api, 'cat', 99)['id']}").raise_for_status()
    assert api.get(f"{BOARD}/top?live=true").json()["rows"][0]["score"] == "987654"


@pytest.fixture
def own_site(tmp_path):
    """The front page lists every board, and the test restarts the site."""
    with RunningSite(tmp_path, workers=1) as running:
        yield running


def test_the_walk_has_every_api_route_and_both_sockets():
    assert {f"/api/v1{route.path}".format(**PARTS) for route in ROUTES} <= set(map(filled, PATTERNS))
    assert len(SOCKETS) >= 2


def test_nothing_public_moves_during_a_freeze(own_site):
    site = own_site
    api = site.client(site.create_key("contest"))
    token = start_contest(api)
    before = walk(site, token)

    api.put(f"{BOARD}/periods/cup", json={"freezes_at": datetime.now(UTC).isoformat()}).raise_for_status()
    with ExitStack() as stack:
        urls = [f"{site.ws_url}{filled(pattern)}?{view}" for pattern, view in product(SOCKETS, VIEWS)]
        frozen = walk(site, token)
        links = [stack.enter_context(connect(url, proxy=None)) for url in urls]
        snapshots = [link.recv(30) for link in links]
        play_on(api)
        # Long enough for a leak to reach a socket, and for every cached page to be made again.
        time.sleep(KEPT_SECONDS + 1)
        during = walk(site, token)
        for link, url, snapshot in zip(links, urls, snapshots, strict=True):
            link.send("ping")
            assert link.recv(30) == "pong", url
            assert stack.enter_context(connect(url, proxy=None)).recv(30) == snapshot, url
    assert differing(frozen, during) == []
    assert differing(standings_in(before), standings_in(during)) == []
    feed = site.client(site.create_key("contest", "read")).get("/api/v1/events").raise_for_status().text
    assert "987654" not in feed and "newcomer" not in feed and "Renamed" not in feed

    site.restart()
    assert differing(frozen, walk(site, token)) == []

    # The walk can see a change: the reveal shows on every route that holds standings.
    api.put(f"{BOARD}/periods/cup", json={"freezes_at": None}).raise_for_status()
    moved = {pattern for pattern, *_ in differing(standings_in(frozen), standings_in(walk(site, token)))}
    expected = {f"/api/v1/boards/<board>/{name}" for name in ("top", "rank", "friends", "segments", "export")}
    assert moved >= {*expected, *SOCKETS, "/", "/b/<slug>/", "/b/<slug>/player/", "/b/<slug>/search/", "/embed/<slug>/"}
    assert api.get(f"{BOARD}/top").json()["rows"][0]["name"] == "Renamed Ann"
