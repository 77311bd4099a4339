import pytest

from tests.api.client import minutes, ok, refusal, unique
from tests.harness.site import wait_for


def period_of(board, at):
    [standing] = board.post("ada", 1, at=at)["standings"]
    return standing["period"]


def eventually(board, players, **query):
    def shown():
        response = board.send("GET", "/top", **query)
        return response.is_success and [row["player"] for row in response.json()["rows"]] == players

    wait_for(shown, what=f"the table to be {players}")


@pytest.mark.parametrize(("day", "week"), [("2019-12-30", "2020-W01"), ("2016-01-03", "2015-W53")])
def test_a_week_belongs_to_its_iso_year(admin, day, week):
    assert period_of(admin.board(schedules=["weekly"]), f"{day}T09:00:00Z") == week


@pytest.mark.parametrize(
    ("day", "first_second", "last_second", "next_day"),
    [
        ("2025-03-30", "2025-03-29T23:00:00Z", "2025-03-30T21:59:59Z", "2025-03-30T22:00:00Z"),
        ("2025-10-26", "2025-10-25T22:00:00Z", "2025-10-26T22:59:59Z", "2025-10-26T23:00:00Z"),
    ],
    ids=["23 hours", "25 hours"],
)
def test_a_day_follows_the_clocks_of_its_zone(admin, day, first_second, last_second, next_day):
    board = admin.board(schedules=["daily"], timezone="Europe/Berlin")
    assert period_of(board, first_second) == period_of(board, last_second) == day
    assert period_of(board, next_day) > day


def test_a_contest_takes_only_results_between_its_dates(admin):
    board = admin.board(schedules=[])
    board.contest(starts_at=minutes(-30), ends_at=minutes(2))
    for outside in (-31, 3):
        refusal(board.offer("bo", 9, at=minutes(outside)), 409)
    board.post("ada", 1)
    assert board.table("player") == ["ada"]


def test_the_running_contest_is_the_default_period(board):
    assert board.get("/top")["period"] == "all-time"
    assert board.contest()["phase"] == "running"
    assert board.get("/top")["period"] == "cup"
    assert {"all-time", "cup"} < {period["period"] for period in board.get("/periods")["periods"]}


def test_new_dates_rank_a_contest_again_and_deleting_it_keeps_the_results(board):
    board.post("early", 5, at=minutes(-50))
    board.post("late", 3)
    board.contest(starts_at=minutes(-10))
    eventually(board, ["late"], period="cup")
    ok(board.send("PUT", "/periods/cup", {"starts_at": minutes(-60)}))
    eventually(board, ["early", "late"], period="cup")
    ok(board.send("DELETE", "/periods/cup"))
    refusal(board.send("GET", "/periods/cup"), 404)
    assert board.table("player") == ["early", "late"]


def test_an_unofficial_entrant_is_shown_without_a_rank(admin):
    board = admin.board(schedules=[])
    board.contest(entrants_only=True)
    listed = board.send("PUT", "/periods/cup/entrants", {"entrants": {"ada": "official", "guest": "unofficial"}})
    assert ok(listed) == {"entrants": 2}
    board.fill({"guest": 9, "ada": 5})
    assert board.offer("bo", 7).is_client_error
    assert board.table("rank", "player") == [(None, "guest"), (1, "ada")]


def test_a_final_period_takes_no_result_until_it_is_reopened(admin):
    board = admin.board(schedules=[])
    board.contest(ends_at=minutes(-5))
    board.post("ada", 1, at=minutes(-10))
    ok(board.send("PUT", "", {"grace_seconds": 0}))
    wait_for(lambda: board.get("/periods/cup")["final"])
    revision = board.get("/periods/cup")["revision"]
    refusal(board.offer("bo", 2, at=minutes(-10)), 409)
    ok(board.send("PUT", "", {"grace_seconds": 600}))
    wait_for(lambda: board.send("POST", "/periods/cup/reopen").is_success)
    board.post("bo", 2, at=minutes(-10))
    eventually(board, ["bo", "ada"])
    assert board.get("/periods/cup")["revision"] == revision + 1


class TestFreeze:
    @pytest.fixture(autouse=True)
    def frozen(self, admin):
        self.board, self.seen, self.hidden = admin.board(schedules=["all-time", "last-7-days"]), *map(unique, "ab")
        self.board.contest(freezes_at=minutes(-20))
        self.board.post(self.seen, 15, country="KE", at=minutes(-40))
        self.receipt = self.board.post(self.hidden, 70, country="KE")
        self.board.post(self.seen, 30)

    def test_the_receipt_has_the_score_but_no_rank(self):
        assert {(standing["rank"], standing["score"]) for standing in self.receipt["standings"]} == {(None, "70")}

    def test_no_period_segment_or_route_shows_a_later_result(self, admin, stranger):
        ok(self.board.send("PUT", "/periods/cup", {"title": "Still frozen", "ends_at": minutes(200)}))
        admin.put_player(self.seen, friends=[self.hidden])
        views = [{"period": p, "segment": s} for p in ("cup", "all-time", "last-7-days") for s in ("", "country:KE")]
        for view in views:
            for board in (self.board, self.board.by(stranger)):
                assert board.table("player", "score", **view) == [(self.seen, "15")]
                assert board.get("/segments", **view)["segments"] == {"country:KE": 1}
                assert {"rank": 1, "total": 2}.items() <= board.get("/would-rank", score=20, **view).items()
                refusal(board.send("GET", "/rank", player=self.hidden, **view), 404)
                refusal(board.send("GET", "/rank", player=self.hidden, approximate=True, **view), 404)
            assert [row["score"] for row in self.board.get("/friends", player=self.seen, **view)["rows"]] == ["15"]
        assert [record["score"] for record in self.board.get("/scores")["results"]] == ["15"]

    def test_only_an_admin_who_asks_sees_through_it(self, game, rival, stranger):
        assert self.board.table("score", live=True) == ["70", "30"]
        assert len(self.board.get("/scores", live=True)["results"]) == 3
        for caller in (stranger, game.submit, rival.admin, game.admin.as_player(self.seen)):
            assert "admin" in refusal(self.board.by(caller).send("GET", "/top", live=True), 403)

    def test_players_see_their_own_score_without_a_place(self, admin):
        for player, score in ((self.seen, "30"), (self.hidden, "70")):
            row = self.board.by(admin.as_player(player)).get("/me")
            assert (row["player"], row["score"], row["rank"], row["position"]) == (player, score, None, 0)

    def test_lifting_it_shows_everything(self):
        assert self.board.get("/top")["frozen"]
        assert not ok(self.board.send("PUT", "/periods/cup", {"freezes_at": None}))["frozen"]
        assert self.board.table("score") == self.board.table("score", period="all-time") == ["70", "30"]
