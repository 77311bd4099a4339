from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connection
from django.utils import timezone

from boards.events.feed import Gone
from boards.ledger import purge
from boards.models import Event, GameCounter
from boards.rules.errors import Conflict, Invalid
from tests.core.driver import Game
from tests.events.steps import DAY, HOUR, MINUTE, data, events, page


def walk(game, cursor=None, limit=1000):
    found = []
    while (reply := page(game, cursor, limit))["events"]:
        found, cursor = found + reply["events"], reply["cursor"]
    return found, reply["cursor"]


def test_a_result_is_told_with_its_exact_values(game, clock):
    board = game.board(columns=[{"kind": "decimal", "places": 2}, {"name": "Time"}])
    receipt = board.post("ada", "1.5", tiebreakers=[2**62], bonus=1, match="m1", metadata={"map": "dust"})
    [event] = events(game)
    assert (event["type"], event["number"], event["game"], event["board"]) == (
        "result.accepted",
        1,
        game.slug,
        board.slug,
    )
    assert event["data"] == {
        "id": receipt.id,
        "player": "ada",
        "score": "1.50",
        "tiebreakers": [str(2**62)],
        "bonus": "1.00",
        "match": "m1",
        "revision": 0,
        "at": "2026-06-03T12:00:00Z",
        "state": "counted",
        "held": None,
        "imported": False,
        "metadata": {"map": "dust"},
    }


@pytest.mark.parametrize("limit", [1, 3, 7])
def test_pages_of_any_size_give_the_same_events_and_ids(game, limit):
    one, other = game.board(), game.board()
    receipts = one.post_all([one.result(f"p{n}", n) for n in range(7)] + [other.result("p0", n) for n in range(5)])
    one.void(receipts[2])
    found, _ = walk(game, limit=limit)
    assert found == events(game)
    assert [event["data"]["id"] for event in found] == [receipt.id for receipt in [*receipts, receipts[2]]]
    assert [event["number"] for event in found] == list(range(1, 14))
    assert len({event["id"] for event in found}) == 13


def test_a_retry_and_a_refused_result_tell_nothing(game):
    board = game.board()
    board.post_all([board.result("ada", 1, match="m"), board.result("ada", 1, match="m"), board.result("bob", "x")])
    assert len(events(game)) == 1


def test_a_reader_that_follows_many_writers_misses_nothing(game):
    boards = [game.board(), game.board()]

    def write(n):
        with connection.temporary_connection():
            return [boards[n % 2].post(f"p{n}", score).id for score in range(15)]

    seen, cursor = [], None
    with ThreadPoolExecutor(4) as pool:
        writers = [pool.submit(write, n) for n in range(4)]
        while not all(writer.done() for writer in writers):
            reply = page(game, cursor)
            seen, cursor = seen + reply["events"], reply["cursor"]
    seen += walk(game, cursor)[0]
    assert len(seen) == 60
    for n, writer in enumerate(writers):
        assert [event["data"]["id"] for event in seen if event["data"]["player"] == f"p{n}"] == writer.result()


def test_the_cursor_end_starts_from_now(game):
    board = game.board()
    board.post("ada", 1)
    cursor = page(game, "end")["cursor"]
    assert page(game, cursor) == {"events": [], "cursor": cursor}
    board.post("bob", 2)
    assert [result["player"] for result in data(game, "result", cursor=cursor)] == ["bob"]


def test_a_made_up_cursor_or_another_games_is_refused(game):
    for cursor in ("soon", "1-2-3", f"{game.id}-{'9' * 30}", page(Game())["cursor"]):
        with pytest.raises(Invalid, match="cursor must be"):
            page(game, cursor)


@pytest.mark.parametrize("written_since", [0, 1, 5])
def test_a_cursor_from_before_a_restore_is_refused_and_told_where_to_go_on(game, written_since):
    board = game.board()
    for score in (1, 2, 3):
        board.post("ada", score)
    before, cursor = walk(game)
    Event.objects.filter(number__gt=1).delete()
    GameCounter.objects.update(events=1)
    fresh = [board.post("bob", score).id for score in range(written_since)]
    with pytest.raises(Conflict, match="restored") as refusal:
        page(game, cursor)
    after, _ = walk(game, str(refusal.value).rpartition("cursor=")[2])
    assert [event["data"]["id"] for event in after] == fresh
    assert not {event["id"] for event in after} & {event["id"] for event in before}


def test_a_cursor_is_refused_only_if_pruning_took_events_that_it_has_not_seen(game):
    board = game.board()
    start = page(game)["cursor"]
    board.post_all([board.result("ada", 1), board.result("ada", 2)])
    behind, current = page(game, limit=1)["cursor"], page(game)["cursor"]
    Event.objects.update(created_at=timezone.now() - 31 * DAY)
    purge.prune()
    for kept in ([], ["bob"]):
        for player in kept:
            board.post(player, 1)
        for cursor in (start, behind):
            with pytest.raises(Gone, match="too old"):
                page(game, cursor)
        for cursor in (current, None):
            assert [event["data"]["player"] for event in walk(game, cursor)[0]] == kept


def test_a_freeze_withholds_later_results_until_it_is_lifted(game, clock):
    board = game.board(screening={"max_score": 100})
    board.contest(starts_at=-HOUR, ends_at=HOUR, freezes_at=MINUTE)
    board.post("early", 1, match="m")
    board.post("ahead", 2, at=timezone.now() + 2 * MINUTE)
    assert [result.get("player") for result in data(game, "result")] == ["early", None]
    clock.shift(3 * MINUTE)
    late = board.post("late", 50, metadata={"a": 1})
    board.post("cheat", 500)
    board.post("early", 9, match="m", replace=True)
    board.void(late)
    hidden = data(game, "result")[1:]
    assert [set(result) for result in hidden] == [{"id", "withheld"}] * 5
    assert hidden[1] == {"id": late.id, "withheld": "freeze"}
    live = events(game, "result", live=True)
    assert [event["data"]["score"] for event in live] == ["1", "2", "50", "500", "9", "50"]
    board.contest(freezes_at=None)
    assert events(game, "result") == live


def test_a_period_starts_ends_and_is_final_with_its_top_ten_and_a_revision(game, clock, settings):
    board = game.board(schedules=[], ties="shared")
    board.contest(starts_at=-HOUR, ends_at=HOUR)
    board.post_all([board.result(f"p{n}", min(n, 10) * 1000, name=f"Player {n}") for n in range(12)])
    clock.shift(2 * HOUR)
    game.work()
    assert [event["type"] for event in events(game, "period")] == ["period.started", "period.ended", "period.final"]
    [final] = data(game, "period.final")
    assert [row["rank"] for row in final["top"]] == [1, 1, *range(3, 11)]
    assert final["top"][0] == {
        "rank": 1, "player": "p10", "name": "Player 10", "score": "10000", "tiebreakers": [], "display": "10,000"
    }  # fmt: skip
    assert final["standings_url"] == f"{settings.PUBLIC_URL}/api/v1/boards/{board.slug}/top?period=cup"
    board.reopen()
    board.post("p0", 20_000, at=timezone.now() - 2 * HOUR)
    clock.shift(HOUR)
    game.work()
    assert [(one["revision"], one["top"][0]["player"]) for one in data(game, "period.final")] == [(1, "p10"), (2, "p0")]


def test_periods_loaded_from_old_results_announce_nothing(game, clock):
    board = game.board(schedules=["weekly"])
    board.contest(starts_at=-31 * DAY, ends_at=-29 * DAY)
    board.post("ada", 1, at=timezone.now() - 30 * DAY)
    clock.shift(HOUR)
    game.work()
    assert board.is_final() and board.is_final("2026-W19")
    assert [(event["type"], event["data"]["period"]) for event in events(game, "period")] == [
        ("period.started", "2026-W23")
    ]


def test_bans_are_told_and_an_erased_player_leaves_only_the_id_to_erase(game, clock):
    board = game.board(schedules=[])
    board.contest(starts_at=-HOUR, ends_at=HOUR)
    board.post("u-17", 5, name="Ada Byron", metadata={"note": "Byron"})
    game.put("u-17", banned=True)
    game.put("u-17", banned=False)
    assert data(game, "player") == [{"player": "u-17"}] * 2
    clock.shift(2 * HOUR)
    game.work()
    ids = [event["id"] for event in events(game)]
    game.erase("u-17")
    *earlier, erased = events(game, live=True)
    assert (erased["type"], erased["data"]) == ("player.erased", {"player": "u-17"})
    assert [event["id"] for event in earlier] == ids
    assert "Byron" not in str(earlier) and "u-17" not in str(earlier)
    assert earlier[0]["data"] == {"id": None, "withheld": "deleted"}


def test_a_deleted_boards_events_keep_their_places_but_tell_nothing(game):
    board = game.board()
    board.post("ada", 1)
    game.work()
    board.delete()
    assert [(event["board"], event["data"]["withheld"]) for event in events(game)] == [(None, "deleted")] * 2


def test_the_api_gives_the_feed_only_to_the_games_keys_and_live_only_to_admins(site, studio):
    cursor = studio["read"].get("/events", params={"cursor": "end"}).json()["cursor"]
    studio["admin"].put("/boards/feed-api", json={"schedules": ["all-time"]}).raise_for_status()
    receipt = studio["submit"].post("/boards/feed-api/scores", json={"player": "ada", "score": 1}).json()
    found = studio["read"].get("/events", params={"cursor": cursor}).json()["events"]
    assert [event["data"]["id"] for event in found if event["type"] == "result.accepted"] == [receipt["id"]]
    with site.client() as public, site.client(site.create_key("feed-api-rival")) as rival:
        assert public.get("/api/v1/events").status_code == 401
        assert rival.get("/api/v1/events").json()["events"] == []
    assert [studio[scope].get("/events?live=true").status_code for scope in studio] == [403, 403, 200]
    assert [studio["read"].get(f"/events?{query}").status_code for query in ("cursor=%00", "limit=0")] == [422, 422]
