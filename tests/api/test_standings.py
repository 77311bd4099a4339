import pytest

from tests.api.client import refusal, unique


@pytest.fixture(scope="module", params=[1, 3], ids=["whole", "sharded"])
def ladder(admin, request):
    """rung-1 leads with 990, and each of the eleven after it has ten less."""
    board = admin.board(shards=request.param)
    board.fill({f"rung-{rank}": 1000 - 10 * rank for rank in range(12, 0, -1)})
    return board


def ranks(reply):
    return [row["rank"] for row in reply["rows"]]


def test_an_empty_board_has_an_empty_page(board):
    page = board.get("/top")
    assert (page["total"], page["rows"], page["next"], page["previous"]) == (0, [], None, None)


def test_cursors_lead_both_ways_and_agree_with_offsets(ladder):
    first = ladder.get("/top", limit=5)
    second = ladder.get("/top", limit=5, cursor=first["next"])
    last = ladder.get("/top", limit=5, cursor=second["next"])
    assert ranks(first) + ranks(second) + ranks(last) == list(range(1, 13))
    assert (first["previous"], last["next"]) == (None, None)
    assert ladder.get("/top", limit=5, cursor=last["previous"]) == second == ladder.get("/top", limit=5, offset=5)
    assert ladder.table("rank", offset=12) == []


def test_a_cursor_repeats_no_row_when_a_new_leader_arrives(board):
    board.fill({"ada": 3, "bo": 2, "cy": 1})
    cursor = board.get("/top", limit=2)["next"]
    board.post("di", 4)
    assert board.table("rank", "player", cursor=cursor) == [(4, "cy")]


def test_a_shared_rank_holds_across_a_page_break(admin):
    board = admin.board(ties="shared", columns=[{"name": "Moves", "order": "asc"}])
    board.fill({"zoe": 20, "nia": 31, "ada": 31, "cy": 31, "bo": 44})
    assert board.post("al", 44)["standings"][0]["rank"] == 5
    first = board.get("/top", limit=3)
    assert [(row["rank"], row["player"]) for row in first["rows"]] == [(1, "zoe"), (2, "nia"), (2, "ada")]
    assert board.table("rank", "player", cursor=first["next"]) == [(2, "cy"), (5, "bo"), (5, "al")]


@pytest.mark.parametrize(("rank", "first_shown"), [(1, 1), (3, 1), (7, 4), (11, 6), (12, 6)])
def test_neighbours_fill_the_window_at_both_edges(ladder, rank, first_shown):
    standing = ladder.get("/rank", player=f"rung-{rank}", around=3)
    assert standing["me"]["rank"] == rank
    assert ranks(standing) == list(range(first_shown, first_shown + 7))


def test_a_rank_comes_with_the_total_and_the_percentile(ladder):
    standing = ladder.get("/rank", player="rung-3")
    assert (standing["total"], standing["top_percent"], standing["approximate"]) == (12, 25, False)


@pytest.mark.parametrize("approximate", [False, True])
def test_a_player_without_a_result_is_not_ranked(ladder, approximate):
    assert "not ranked" in refusal(ladder.send("GET", "/rank", player="absent", approximate=approximate), 404)


def test_an_approximate_rank_is_within_a_percent_and_says_what_it_is(admin):
    board = admin.board(shards=2, schedules=["all-time"])
    for start in (0, 1000):
        board.fill({f"crowd-{n}": -(n**2) for n in range(start, start + 1000)})
    for rank in (1, 377, 1500, 2000):
        standing = board.get("/rank", player=f"crowd-{rank - 1}", approximate=True)
        assert standing["approximate"]
        assert standing["me"]["rank"] == pytest.approx(rank, abs=20)


@pytest.mark.parametrize(("score", "rank"), [(991, 1), (990, 2), (955, 5), (-4, 13)])
def test_would_rank_puts_a_newcomer_after_equal_scores_and_stores_nothing(ladder, score, rank):
    prospect = ladder.get("/would-rank", score=score)
    assert (prospect["rank"], prospect["total"]) == (rank, 13)
    assert ladder.get("/top")["total"] == 12


def test_would_rank_follows_tiebreakers_and_shared_ties(admin):
    board = admin.board(ties="shared", columns=[{"name": "Solved"}, {"name": "Penalty", "order": "asc"}])
    board.post("ada", 5, tiebreakers=[100])
    assert [board.get("/would-rank", score=5, tiebreakers=time)["rank"] for time in (99, 100, 101)] == [1, 1, 2]
    assert "tiebreakers must have 1" in refusal(board.send("GET", "/would-rank", score=5), 422)


def test_segments_are_counted_and_ranked_on_their_own(admin):
    board, (first, second, third) = admin.board(segments=["country", "platform"]), [unique("p") for _ in range(3)]
    board.post(first, 30, country="Japan", attributes={"platform": "pc"})
    board.post(second, 20, country="GER", attributes={"platform": "pc"})
    board.post(third, 10, country="DE")
    assert board.get("/segments")["segments"] == {"country:DE": 2, "country:JP": 1, "platform:pc": 2}
    assert board.table("rank", "player", segment="country:DE") == [(1, second), (2, third)]
    assert board.get("/rank", player=second, segment="platform:pc")["me"]["rank"] == 2
    refusal(board.send("GET", "/rank", player=third, segment="platform:pc"), 404)


def test_friends_are_ranked_among_themselves_and_one_way(admin):
    me = unique("me")
    board = admin.board()
    board.fill({"outsider": 99, "ada": 60, me: 50, "bo": 40})
    admin.put_player(me, friends=["bo", "not-yet-playing", "ada"])
    rows = board.get("/friends", player=me)["rows"]
    assert [(row["rank"], row["player"]) for row in rows] == [(1, "ada"), (2, me), (3, "bo")]
    assert [row["player"] for row in board.get("/friends", player="ada")["rows"]] == ["ada"]
    admin.put_player(me, friends=["outsider"])
    assert [row["player"] for row in board.get("/friends", player=me)["rows"]] == ["outsider", me]
