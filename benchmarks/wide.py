"""Unusual shapes, the cost of sharding, and every other route, page and command at two sizes."""

import argparse
import random
import statistics
import time
from datetime import UTC, datetime, timedelta
from itertools import batched, count

from benchmarks import loading, wrk
from benchmarks.operations import SUM_BOARD, Operations
from tests.harness.site import wait_for

API_READS = [
    "", "/top?limit=1000", "/top?segment=country:DE", "/rank?player=p7&around=50", "/rank?player=p7&approximate=true",
    "/would-rank?score=5000", "/segments", "/periods", "/scores", "/scores?player=p7", "/scores?state=held",
]  # fmt: skip
PAGES = ["", "?segment=country:DE", "me/?player=p7", "search/?q=ba", "player/?id=p7", "periods/", "share/", "top.svg"]
BOARD_CONSOLE = ["", "history/", "periods/", "review/", "enter/", "settings/"]
GAME_CONSOLE = ["", "players/", "players/one/?id=p7", "audit/", "keys/"]


def milliseconds(call, runs=9):
    times = []
    for _ in range(runs):
        started = time.perf_counter()
        call()
        times.append(1000 * (time.perf_counter() - started))
    return statistics.median(times)


def sharding(game, players):
    game.add_board("shards", players, **SUM_BOARD)
    board = Operations(game, "shards", players)
    for shards in (1, 4, 16):
        game.client.put(board.path, json={"shards": shards}).raise_for_status()
        wait_for(lambda: not game.sql("SELECT FROM boards_job WHERE finished_at IS NULL"), 600, "the new shards")
        board.check()
        runs = {"rank": board.rank(), "approximate": board.rank("&approximate=true"), "rank ± 5": board.around()}
        runs |= {"top 100": board.top(), "write": board.write()}
        rates = (f"{name} {wrk.run(game.site.url, some, 64, 3).rate:,.0f}/s" for name, some in runs.items())
        jump = milliseconds(lambda: game.get("/boards/shards/top", offset=random.randrange(players)))
        print(f"{shards:>2} shards: {', '.join(rates)}, jump to a rank {jump:.1f} ms", flush=True)


def one_score(game, players):
    game.add_board("ties", players, lambda n: 7, ties="shared", schedules=["all-time"], segments=[])
    board = Operations(game, "ties", players)
    assert game.get("/boards/ties/rank", player=loading.player(players))["me"]["rank"] == 1
    print(f"{players:,} players on one score, rank: {wrk.run(game.site.url, board.rank(), 64, 3)}", flush=True)


def many_boards(site, boards=1_000):
    game = loading.Game(site, "many")
    for n in range(boards):
        game.client.put(f"/api/v1/boards/small-{n}", json={}).raise_for_status()
    results = ({"player": f"p{random.randrange(100)}", "score": random.randrange(10**6)} for _ in range(50_000))
    requests = [
        wrk.request(f"/api/v1/boards/small-{random.randrange(boards)}/scores", game.key, one) for one in results
    ]
    print(f"{boards:,} small boards written at once: {wrk.run(site.url, requests, 256, 6)}", flush=True)


def one_busy_player(site, results=100_000):
    game, path, matches = loading.Game(site, "busy"), "/api/v1/boards/busy", count()
    game.client.put(path, json={"keep": "sum"}).raise_for_status()

    def result():
        return {"player": "p1", "score": 1, "match": str(next(matches))}

    for some in batched(range(results), 1_000, strict=False):
        game.client.post(f"{path}/scores/batch", json={"scores": [result() for _ in some]}).raise_for_status()
    ids = []
    calls = {
        "post": lambda: ids.append(game.client.post(f"{path}/scores", json=result()).json()["id"]),
        "void": lambda: game.client.delete(f"{path}/scores/{ids.pop()}").raise_for_status(),
        "history": lambda: game.get("/boards/busy/scores", player="p1"),
        "player page": lambda: game.client.get("/b/busy/player/?id=p1").raise_for_status(),
    }
    times = ", ".join(f"{name} {milliseconds(call, 5):.0f} ms" for name, call in calls.items())
    assert game.get("/boards/busy/rank", player="p1")["me"]["score"] == str(results)
    print(f"one player with {results:,} results: {times}", flush=True)


def everything_else(game, slug, players):
    """Milliseconds for each route, page and command."""
    game.add_players(players)
    game.add_board(slug, players)
    site, api, turns = game.site, f"/api/v1/boards/{slug}", count(10)
    with site.client() as visitor:
        form = {"username": "admin", "password": site.admin_password}
        token = visitor.get("/manage/sign-in/").cookies["csrftoken"]
        assert visitor.post("/manage/sign-in/", data=form | {"csrfmiddlewaretoken": token}).status_code == 302
        reads = [(game.client, path) for path in (*(api + path for path in API_READS), "/api/v1/events")]
        pages = ["/", f"/embed/{slug}/", *(f"/b/{slug}/{path}" for path in PAGES)]
        pages += [f"/manage/boards/{slug}/{path}" for path in BOARD_CONSOLE]
        pages += [f"/manage/games/{slug}/{path}" for path in GAME_CONSOLE]
        times = {
            path.replace(slug, "B"): milliseconds(lambda: client.get(path).raise_for_status())  # noqa: B023
            for client, path in (*reads, *((visitor, page) for page in pages))
        }
    # Before any contest, which would become the period that is exported.
    commands = ("export_standings", "rebuild", "verify")
    times |= {name: milliseconds(lambda: site.manage(name, slug), 1) for name in commands}  # noqa: B023
    now = datetime.now(UTC)
    contest = {"starts_at": now.isoformat(), "ends_at": (now + timedelta(days=1)).isoformat()}
    writes = {
        "change a country": lambda: game.client.put(f"/api/v1/players/p{next(turns)}", json={"country": "NO"}),
        "ban": lambda: game.client.put(f"/api/v1/players/p{next(turns)}", json={"banned": True}),
        "erase": lambda: game.client.delete(f"/api/v1/players/p{next(turns)}"),
        "player token": lambda: game.client.post("/api/v1/player-tokens", json={"player": "p7"}),
        "new contest": lambda: game.client.put(f"{api}/periods/c{next(turns)}", json=contest),
    }
    times |= {name: milliseconds(lambda: call().raise_for_status(), 3) for name, call in writes.items()}  # noqa: B023
    return times


def main(options):
    with loading.running_site() as site:
        if options.part == "shapes":
            game = loading.Game(site, "wide")
            game.add_players(options.players, names=False)
            one_score(game, options.players)
            one_busy_player(site)
            many_boards(site)
        elif options.part == "shards":
            game = loading.Game(site, "wide")
            game.add_players(options.players, names=False)
            sharding(game, options.players)
        else:
            sizes = {"usual": options.players // 10, "tenfold": options.players}
            small, large = (everything_else(loading.Game(site, slug), slug, size) for slug, size in sizes.items())
            print(f"{'milliseconds, by players':<56}{sizes['usual']:>10,}{sizes['tenfold']:>10,}")
            for name, took in small.items():
                print(f"{name:<56}{took:>10.1f}{large[name]:>10.1f}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=["shapes", "shards", "routes"])
    parser.add_argument("--players", type=int, default=1_000_000)
    main(parser.parse_args())
