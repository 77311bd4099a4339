"""What the site must do while a server is away."""

from contextlib import contextmanager

from tests.faults.record import essence
from tests.harness.site import wait_for

# Far above the site's own time-outs, so that only a hang fails. The long run prints the times that it saw.
HANG_SECONDS = 15


def timed_request(stage, name, send):
    with stage.timed(name):
        response = send()
    assert stage.seconds[name][-1] < HANG_SECONDS, f"{name} hung"
    return response


def read(stage, name, route, **query):
    return timed_request(stage, name, lambda: stage.game.admin.get(f"/api/v1/boards/still/{route}", params=query))


def is_refusal(response):
    return response.status_code == 503 and "Retry-After" in response.headers


@contextmanager
def without_redis(stage, outage):
    game = stage.game
    # Each web worker remembers the pages that it has served.
    for _ in range(8):
        game.admin.get("/api/v1/boards/still/top").raise_for_status()
    with outage:
        result = game.invent("best", stage.rng)
        posted = timed_request(stage, "write without Redis", lambda: game.post(result))
        assert posted.is_success, posted.text
        assert [standing["rank"] for standing in posted.json()["standings"]] == [None, None]
        page = wait_for(lambda: (seen := read(stage, "read without Redis", "top")).is_success and seen.json())
        assert page["stale"] and essence(page["rows"]) == game.still_rows[:100]
        assert is_refusal(read(stage, "read without Redis", "rank", player="p1"))
        yield


@contextmanager
def without_postgres(stage, outage):
    game, result = stage.game, stage.game.invent("sum", stage.rng)
    # A key that an earlier fault deleted may not have been missed yet, and only Postgres can replace it.
    stage.verify()
    with outage:
        assert is_refusal(timed_request(stage, "write without Postgres", lambda: game.post(result)))
        page = read(stage, "read without Postgres", "top").raise_for_status().json()
        assert not page["stale"] and essence(page["rows"]) == game.still_rows[:100]
        me = read(stage, "read without Postgres", "rank", player="p1").raise_for_status().json()["me"]
        assert essence([me])[0] in game.still_rows
        assert is_refusal(game.admin.get("/readyz"))
        yield
    wait_for(lambda: game.post(result).is_success, what="the refused write to be taken")
