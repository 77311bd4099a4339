from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.api.client import minutes, ok, refusal, unique

HIGHEST = 2**63 - 1


def test_the_receipt_gives_the_standing_in_each_period(board):
    board.post("ada", 50)
    receipt = board.post("bo", 30)
    week = board.get("/periods/weekly")["period"]
    assert receipt["duplicate"] is False
    assert sorted(receipt["standings"], key=lambda standing: standing["period"]) == [
        {"period": period, "rank": 2, "score": "30", "tiebreakers": []} for period in (week, "all-time")
    ]


def test_equal_scores_rank_by_arrival_and_not_by_id(board):
    board.fill(dict.fromkeys(["nia", "zoe", "ada"], 7 * 10**14))
    assert board.table("rank", "player") == [(1, "nia"), (2, "zoe"), (3, "ada")]


@pytest.mark.parametrize(("keep", "changes_nothing"), [("best", 40), ("best", 12), ("latest", 40), ("sum", 0)])
def test_a_result_that_changes_nothing_costs_no_place(admin, keep, changes_nothing):
    board = admin.board(keep=keep)
    board.fill({"zoe": 40, "ada": 40}, match="first")
    before = board.table("player", "reached_at")
    board.post("zoe", changes_nothing, match="second")
    assert board.table("player", "reached_at") == before
    assert before[0][0] == "zoe"


def test_latest_goes_by_the_time_of_the_result_and_not_its_arrival(admin):
    board = admin.board(keep="latest", schedules=["all-time"])
    board.post("ada", 25, at=minutes(-1))
    board.post("ada", 800, at=minutes(-5))
    board.post("bo", 20, bonus=5, at=minutes(-3))
    assert board.table("player", "score") == [("bo", "25"), ("ada", "25")]


def test_best_never_mixes_the_columns_of_two_results(admin):
    board = admin.board(columns=[{"name": "Solved"}, {"name": "Penalty", "order": "asc"}])
    board.post("ada", 6, tiebreakers=[300])
    board.post("bo", 6, tiebreakers=[250])
    board.post("ada", 2, tiebreakers=[10])
    assert board.table("player", "score", "tiebreakers") == [("bo", "6", ["250"]), ("ada", "6", ["300"])]


def test_every_64_bit_score_is_exact(board):
    scores = [HIGHEST, HIGHEST - 1, 2**53 + 1, 2**53, 0, -1, -HIGHEST - 1]
    board.fill({f"at{score}": score for score in reversed(scores)})
    assert board.table("score") == list(map(str, scores))


def test_a_json_fraction_never_passes_through_a_float(admin):
    board = admin.board(columns=[{"kind": "decimal", "places": 2}])
    ok(board.send("POST", "/scores", b'{"player": "ada", "score": 90071992547409.93}'))
    assert board.table("score", "display") == [("90071992547409.93", "90,071,992,547,409.93")]


def test_a_duration_is_seconds_or_a_clock_time_and_the_lower_wins(admin):
    board = admin.board(columns=[{"kind": "duration", "places": 3}])
    board.fill({"ada": "1:29.179", "bo": 89.1})
    assert board.table("player", "score", "display") == [("bo", "89.100", "1:29.100"), ("ada", "89.179", "1:29.179")]


def test_a_sum_that_would_overflow_is_refused(admin):
    board = admin.board(keep="sum")
    board.post("ada", HIGHEST - 2, match="one")
    assert "score" in refusal(board.offer("ada", 3, match="two"), 422)
    assert board.post("ada", 2, match="two")["standings"][0]["score"] == str(HIGHEST)


def test_a_bad_result_in_a_batch_fails_alone(board):
    results = [
        {"player": "ada", "score": 0},
        {"score": 4},
        7,
        {"player": "bo", "score": 0.5},
        {"player": "cy", "score": 3},
    ]
    replies = board.batch(results)
    assert [reply.get("error", {}).get("status") for reply in replies] == [None, 422, 422, 422, None]
    assert "player" in replies[1]["error"]["detail"]
    assert board.table("player") == ["cy", "ada"]


def test_simultaneous_retries_count_each_match_once(admin):
    board, matches = admin.board(keep="sum"), [f"round-{n}" for n in range(20) for _ in range(5)]
    with ThreadPoolExecutor(10) as threads:
        receipts = list(threads.map(lambda match: board.post("ada", 3, match=match), matches))
    assert [receipt["duplicate"] for receipt in receipts].count(False) == 20
    assert len({receipt["id"] for receipt in receipts}) == 20
    assert board.table("score") == ["60"]


def test_simultaneous_results_leave_each_player_their_best(board):
    results = [(f"racer-{n}", score) for n in range(15) for score in (4, 9, 1, 7, 2)]
    with ThreadPoolExecutor(10) as threads:
        list(threads.map(lambda result: board.post(*result), results))
    assert board.table("score", period="all-time") == board.table("score", period="weekly") == ["9"] * 15


@pytest.mark.parametrize("other", [{"score": 6}, {"score": 5, "bonus": 1}])
def test_the_same_match_with_other_values_is_a_conflict(board, other):
    board.post("ada", 5, match="final")
    assert "match" in refusal(board.offer("ada", match="final", **other), 409)
    assert board.table("score") == ["5"]


def test_only_an_admin_replaces_a_result_and_it_keeps_its_time(game, board):
    board.post("ada", 90, match="final", at=minutes(-3))
    [reached] = board.table("reached_at")
    assert "admin" in refusal(board.by(game.submit).offer("ada", 99, match="final", replace=True), 403)
    board.post("ada", 60, match="final", replace=True)
    assert board.table("score", "reached_at") == [("60", reached)]


def test_voiding_brings_back_the_earlier_best_in_its_old_place(board):
    board.fill({"zoe": 70, "ada": 70})
    suspect = board.post("zoe", 10**9, match="odd")["id"]
    ok(board.send("DELETE", f"/scores/{suspect}"))
    assert board.post("zoe", 10**9, match="odd")["duplicate"]
    assert board.table("player", "score") == [("zoe", "70"), ("ada", "70")]
    ok(board.send("POST", f"/scores/{suspect}/restore"))
    assert board.table("score") == ["1000000000", "70"]


def test_a_result_is_voided_only_through_its_own_board(admin, board):
    result, other = board.post("ada", 1)["id"], admin.board()
    other.post("ada", 1)
    refusal(other.send("DELETE", f"/scores/{result}"), 404)
    assert board.table("player") == other.table("player") == ["ada"]


def test_a_held_result_waits_in_the_queue_until_it_is_approved(admin):
    board = admin.board(screening={"max_score": 100})
    receipt = board.post("ada", 101)
    assert "highest plausible" in receipt["held"]
    assert board.table("player") == []
    assert [record["id"] for record in board.get("/scores", state="held")["results"]] == [receipt["id"]]
    ok(board.send("POST", f"/scores/{receipt['id']}/approve"))
    assert board.table("score") == ["101"]


def test_the_history_pages_from_the_newest_result(board):
    for score in range(5):
        board.post("ada" if score % 2 else "bo", score)
    first = board.get("/scores", limit=3)
    rest = board.get("/scores", limit=3, before=first["next"])
    assert [record["score"] for record in first["results"] + rest["results"]] == list("43210")
    assert rest["next"] is None
    assert [record["score"] for record in board.get("/scores", player="ada")["results"]] == list("31")


def test_the_history_keeps_bonus_metadata_and_the_reason_for_a_void(board):
    result = board.post(unique("p"), 10, bonus=2, match="m", name="Nova", metadata={"laps": [1.25], "seed": 2**70})
    ok(board.send("DELETE", f"/scores/{result['id']}", reason="wall hack"))
    [record] = board.get("/scores", state="voided")["results"]
    wanted = {"name": "Nova", "score": "10", "bonus": "2", "display": "12", "match": "m", "reason": "wall hack"}
    assert wanted.items() <= record.items()
    assert record["metadata"] == {"laps": [1.25], "seed": 2**70}
