"""A table of several archive blocks reads the same on one shard, on many, and from the archive."""

from datetime import timedelta
from random import Random

import pytest

from boards.models import ArchiveBlock
from boards.standings import distribution, friends, views
from tests.core import agreement, plain
from tests.core.driver import call
from tests.fixtures import NOON

PLAYERS = 4 * ArchiveBlock.SIZE
HOUR = timedelta(hours=1)


def fill(board, score_of):
    """Returns the expected lines of each segment."""
    random = Random(1)
    results = [plain.Played(f"p{n}", (score_of(n, random),), NOON, n) for n in range(PLAYERS)]
    countries = {result.player: random.choice(["DE", "DE", "FR"]) for result in results}
    board.post_all([board.result(r.player, r.values[0], country=countries[r.player]) for r in results])
    unofficial = set(random.sample(sorted(countries), 100))
    board.entrants(dict.fromkeys(unofficial, False))
    segments = {"": results, "country:DE": [result for result in results if countries[result.player] == "DE"]}
    ties = board.spec.rules.ties
    return {name: plain.table("best", ties, ["desc"], some, unofficial) for name, some in segments.items()}


def check(board, expected):
    for segment, lines in expected.items():
        view, last = board.view("cup", segment), len(lines) - 1
        for index in (0, 64, 65, 255, 256, 257, 400, 511, 512, last - 1, last):
            agreement.check_offset(view, lines, index, 3)
            agreement.check_rank(view, lines, index, 2)
            agreement.check_would_rank(view, lines, lines[index].values)
        for beyond in (last + 1, 2_000_000_000):
            agreement.check_offset(view, lines, beyond, 3)
        for extreme in (-(10**9), 10**9):
            agreement.check_would_rank(view, lines, (extreme,))
        agreement.check_offset(view, lines, 200, 1000)
        agreement.check_cursors(view, lines, 128)
        some = [line.player for line in lines[::50]]
        assert [row.player for row in call(friends.among, view, reversed(some))] == some
        assert call(distribution.histogram, view).total == len(lines)
        estimate = call(distribution.approximate, view, lines[300].player)
        assert estimate.approximate
        assert abs(estimate.me.position - 301) <= len(lines) / 200
    assert call(views.segments, view)["country:DE"] == len(lines)


@pytest.fixture
def contest(game, clock):
    board = game.board(schedules=[])
    board.contest(starts_at=-HOUR, ends_at=HOUR)
    return board


def long_ties(_, random):
    return random.choice([5, 5, 5, 3, random.randrange(9)])


def one_shard_on_top(n, random):
    """With four shards, each holds a different quarter of the table."""
    return n % 4 * 1000 + random.randrange(200)


@pytest.mark.parametrize(("ties", "score_of"), [("shared", long_ties), ("first", one_shard_on_top)])
def test_shards_change_nothing(any_redis, contest, ties, score_of):
    contest.change(ties=ties)
    expected = fill(contest, score_of)
    for shards in (1, 4):
        contest.change(shards=shards)
        contest.game.work()
        assert contest.view().ranking.stream.shards == shards
        check(contest, expected)
    assert contest.game.faults() == []


@pytest.mark.parametrize("ties", ["first", "shared"])
def test_archiving_changes_nothing(contest, clock, ties):
    contest.change(ties=ties)
    expected = fill(contest, long_ties)
    clock.shift(2 * HOUR)
    contest.game.work()
    assert contest.is_final()
    check(contest, expected)
    assert contest.game.faults() == []


def test_an_empty_archive_reads_as_an_empty_table(contest, clock):
    clock.shift(2 * HOUR)
    contest.game.work()
    view = contest.view()
    assert view.period.state == "final"
    agreement.check_cursors(view, [], 10)
    agreement.check_would_rank(view, [], (1,))
    assert call(distribution.histogram, view).total == 0
