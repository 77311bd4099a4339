"""Anti-cheat through the API of a running site."""

from datetime import UTC, datetime, timedelta
from uuid import uuid4

import pytest

from tests.harness.site import wait_for


def from_now(**span):
    return (datetime.now(UTC) + timedelta(**span)).isoformat()


class Board:
    def __init__(self, studio, screening, **rules):
        self.slug, self.admin, self.server = f"cheats-{uuid4().hex[:8]}", studio["admin"], studio["submit"]
        self.path = f"/boards/{self.slug}"
        self.cursor = self.admin.get("/events?cursor=end").json()["cursor"]
        self.put("", **{"schedules": ["all-time"], "screening": screening} | rules)

    def put(self, path, **fields):
        self.admin.put(self.path + path, json=fields).raise_for_status()

    def post(self, player, score, **fields):
        body = {"player": player, "score": score, "match": uuid4().hex} | fields
        return self.server.post(f"{self.path}/scores", json=body).raise_for_status().json()

    def held(self, player, score, **fields):
        return self.post(player, score, **fields).get("held")

    def fill(self, scores, screening):
        self.put("", screening=None)
        for player, score in scores.items():
            self.post(player, score)
        self.put("", screening=screening)

    def get(self, path, **query):
        return self.admin.get(self.path + path, params=query).raise_for_status().json()

    def table(self, **query):
        return [(row["player"], int(row["score"])) for row in self.get("/top", **query)["rows"]]

    def told(self, prefix):
        found = self.admin.get("/events", params={"cursor": self.cursor}).json()["events"]
        return [event for event in found if event["board"] == self.slug and event["type"].startswith(prefix)]


def test_an_implausible_result_is_stored_off_the_board_with_its_reason(studio):
    board = Board(studio, {"min_score": 10, "max_score": 1000})
    assert [board.held("ada", score) for score in (10, 1000)] == [None, None]
    assert board.held("bob", 9) == "below the lowest plausible score, 10"
    assert board.held("bob", 1000, bonus=1) == "above the highest plausible score, 1,000"
    assert board.table() == [("ada", 1000)]
    reasons = [result["reason"] for result in board.get("/scores", state="held")["results"]]
    assert reasons == ["above the highest plausible score, 1,000", "below the lowest plausible score, 10"]
    assert [event["data"]["held"] for event in board.told("result.held")] == reasons[::-1]


def test_a_held_result_changes_neither_score_nor_name_and_a_retry_is_still_held(studio):
    board, player = Board(studio, {"max_score": 100}, keep="sum"), uuid4().hex
    board.post(player, 5, name="Ada")
    first, again = (board.post(player, 500, match="m", name="Rude") for _ in range(2))
    assert (again["id"], again["duplicate"], bool(again["held"])) == (first["id"], True, True)
    assert [(row["name"], row["score"]) for row in board.get("/top")["rows"]] == [("Ada", "5")]
    assert first["standings"][0]["score"] == "5"


@pytest.mark.parametrize(
    ("rules", "scores", "held"),
    [
        ({"keep": "best"}, [500, 600, 701, 700, 1], [701]),
        ({"keep": "latest"}, [500, 100, 201, 200], [201]),
        ({"keep": "sum"}, [101, 100, 100, -500, 102], [101, 102]),
        ({"columns": [{"order": "asc"}]}, [500, 399, 400, 9000], [399]),
    ],
)
def test_the_largest_gain_follows_the_keep_rule_and_the_order(studio, rules, scores, held):
    board = Board(studio, {"max_gain": 100}, **rules)
    assert [score for score in scores if board.held("ada", score) == "a gain of more than 100"] == held


def test_a_poor_start_to_a_week_does_not_make_a_usual_score_a_leap(studio):
    board = Board(studio, {"max_gain": 100}, schedules=["all-time", "weekly"])
    board.post("ada", 1000, at=from_now(days=-30))
    assert [bool(board.held("ada", score)) for score in (10, 900, 1101)] == [False, False, True]


def test_results_a_minute_are_counted_by_player_and_arrival_in_batches_too(studio):
    board = Board(studio, {"max_per_minute": 3})
    board.post("ada", 1, match="m")
    board.post("ada", 1, match="m")
    scores = [{"player": player, "score": 2, "at": from_now(days=-n)} for n, player in enumerate(["ada", "bob"] * 3)]
    results = board.server.post(f"{board.path}/scores/batch", json={"scores": scores}).json()["results"]
    assert [result.get("held") for result in results] == [*[None] * 4, "more than 3 results in a minute", None]
    assert board.held("bob", 3)


@pytest.mark.parametrize(("rules", "tie_is_held"), [({}, False), ({"shards": 4}, False), ({"ties": "shared"}, True)])
def test_what_would_enter_the_top_is_held(studio, rules, tie_is_held):
    board = Board(studio, {"hold_top": 2}, **rules)
    assert board.held("first", 1) == "would be in the top 2 of all-time"
    board.fill({"ada": 300, "bob": 200, "cy": 100}, {"hold_top": 2})
    assert [bool(board.held(*result)) for result in [("di", 199), ("ada", 250), ("di", 201), ("bob", 400)]] == [
        False, False, True, True
    ]  # fmt: skip
    assert bool(board.held("eve", 200)) == tie_is_held


def test_the_first_result_of_a_period_is_held_for_the_true_reason(studio):
    board = Board(studio, {"hold_top": 1}, schedules=["monthly"])
    assert board.held("ada", 1, at="2020-03-05T00:00:00Z") == "would be in the top 1 of 2020-03"


def test_unofficial_entrants_take_no_place_in_the_top(studio):
    board = Board(studio, None, schedules=[])
    board.put("/periods/cup", starts_at=from_now(hours=-1), ends_at=from_now(hours=1))
    board.put("/periods/cup/entrants", entrants={"guest": "unofficial"})
    board.fill({"guest": 900, "ada": 100}, {"hold_top": 1})
    assert (bool(board.held("bob", 101)), board.held("guest", 1000)) == (True, None)


def test_a_hold_tells_nothing_of_the_table_behind_a_freeze(studio):
    board = Board(studio, None, schedules=[])
    board.put("/periods/cup", starts_at=from_now(hours=-1), ends_at=from_now(hours=1), freezes_at=from_now(minutes=-1))
    board.post("ada", 100, at=from_now(minutes=-30))
    board.fill({"hidden": 500}, {"hold_top": 1})
    assert [bool(board.held("bob", score)) for score in (99, 499, 501)] == [False, True, True]


def test_a_pipeline_approves_at_the_original_time_voids_and_bans(studio):
    board, cheat = Board(studio, {"max_score": 100}), uuid4().hex
    board.post(cheat, 50)
    honest, forged = board.post("ada", 200), board.post(cheat, 999)
    board.fill({"bob": 200}, {"max_score": 100})
    assert board.server.post(f"{board.path}/scores/{honest['id']}/approve").status_code == 403
    board.admin.post(f"{board.path}/scores/{honest['id']}/approve").raise_for_status()
    board.admin.delete(f"{board.path}/scores/{forged['id']}").raise_for_status()
    board.admin.put(f"/players/{cheat}", json={"banned": True}).raise_for_status()
    assert board.admin.post(f"{board.path}/scores/{forged['id']}/approve").status_code == 409
    assert board.table() == [("ada", 200), ("bob", 200)]
    assert board.get("/scores", state="held")["results"] == []
    assert [(event["type"], event["data"]["id"]) for event in board.told("result")[-2:]] == [
        ("result.accepted", honest["id"]),
        ("result.voided", forged["id"]),
    ]


def test_a_period_waits_for_its_held_results_and_the_feed_says_so(studio):
    board = Board(studio, {"max_score": 100}, schedules=[], grace_seconds=0)
    board.put("/periods/cup", starts_at=from_now(hours=-2), ends_at=from_now(hours=1))
    receipt = board.post("ada", 200, at=from_now(hours=-1))
    board.put("/periods/cup", ends_at=from_now(minutes=-1))
    wait_for(lambda: board.told("period.waiting"), 60)
    assert not board.get("/periods/cup")["final"]
    board.admin.post(f"{board.path}/scores/{receipt['id']}/approve").raise_for_status()
    [final] = wait_for(lambda: board.told("period.final"), 60)
    assert [event["type"][7:] for event in board.told("period")] == ["started", "ended", "waiting", "final"]
    assert [row["player"] for row in final["data"]["top"]] == ["ada"]
    standings = board.admin.get(final["data"]["standings_url"]).json()
    assert (standings["final"], standings["rows"][0]["player"]) == (True, "ada")
