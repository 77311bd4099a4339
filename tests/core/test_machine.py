"""Whatever happens to a board, every read agrees with a plain sort of its history."""

from datetime import timedelta
from itertools import count

import pytest
from django.utils import timezone
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, precondition, rule

from boards.mirror import connection
from boards.rules.errors import Conflict, NotFound
from boards.standings import access, friends, rank, views
from tests.core import agreement, plain
from tests.core.driver import Game, call, run_jobs
from tests.core.machines import run_machine
from tests.fixtures import NOON

PLAYERS = [f"p{n}" for n in range(7)]
COUNTRIES = ["DE", "FR"]
STARTS = {"all-time": NOON - timedelta(days=999), "2026-W23": NOON - timedelta(days=2, hours=12)}

players = st.sampled_from(PLAYERS)
# Few values, so that ties are common; and some that a float could not tell apart.
values = st.tuples(*[st.integers(-1, 2) | st.sampled_from([2**55, 2**55 + 1, -256])] * 3)
ages = st.sampled_from([0, 0, 1, 2, 3 * 86_400])
has_results = precondition(lambda self: self.results)


class Machine(RuleBasedStateMachine):
    def __init__(self, keep, ties, orders, clock):
        super().__init__()
        self.keep, self.ties, self.orders, self.clock = keep, ties, orders, clock
        self.results, self.banned, self.countries, self.friends = [], set(), {}, {}
        self.arrivals, self.flushed = count(), set()
        self.game = Game()
        clock.move_to(NOON)

    @initialize(shards=st.sampled_from([1, 3]), first=st.lists(st.tuples(players, values, ages), min_size=6))
    def start(self, shards, first):
        columns = [{"name": f"c{n}", "order": order} for n, order in enumerate(self.orders)]
        self.board = self.game.board(columns=columns, keep=self.keep, ties=self.ties, shards=shards)
        self.post_batch(first)

    @rule(player=players, values=values, age=ages, country=st.sampled_from([None, *COUNTRIES]), wait=st.booleans())
    def post(self, player, values, age, country, wait):
        self.clock.shift(int(wait))
        result = self.new_result(player, values, age)
        [result.receipt] = self.board.post_all([self.request(result, country=country)])
        self.countries[player] = country or self.countries.get(player)
        self.check_reply(result, result.receipt, duplicate=False)

    @rule(batch=st.lists(st.tuples(players, values, ages), min_size=2, max_size=6))
    def post_batch(self, batch):
        results = [self.new_result(*fields) for fields in batch]
        for result, receipt in zip(results, self.board.post_all(list(map(self.request, results))), strict=True):
            result.receipt = receipt
            self.countries.setdefault(result.player, None)

    @has_results
    @rule(random=st.randoms())
    def retry(self, random):
        result = random.choice(self.results)
        same, other = self.board.post_all([self.request(result), self.request(result, bonus=1)])
        assert same.id == result.receipt.id
        assert isinstance(other, Conflict)
        self.check_reply(result, same, duplicate=True)

    @has_results
    @rule(random=st.randoms(), values=values)
    def replace(self, random, values):
        result, values = random.choice(self.results), values[: len(self.orders)]
        unchanged = values == result.values
        result.values, result.voided = values, result.voided and unchanged
        [result.receipt] = self.board.post_all([self.request(result, replace=True, at=None)])
        self.check_reply(result, result.receipt, duplicate=unchanged)

    @has_results
    @rule(random=st.randoms())
    def void_or_restore(self, random):
        result = random.choice(self.results)
        (self.board.restore if result.voided else self.board.void)(result.receipt)
        result.voided = not result.voided

    @rule(player=players)
    def ban_or_unban(self, player):
        self.banned ^= {player}
        self.game.put(player, banned=player in self.banned)
        self.countries.setdefault(player, None)

    @precondition(lambda self: self.countries)
    @rule(random=st.randoms())
    def erase(self, random):
        player = random.choice(sorted(self.countries))
        self.game.erase(player)
        self.results = [result for result in self.results if result.player != player]
        self.banned.discard(player)
        self.friends.pop(player, None)
        del self.countries[player]

    @rule(player=players, country=st.sampled_from([None, *COUNTRIES]), friends=st.lists(players, max_size=4))
    def change_profile(self, player, country, friends):
        self.game.put(player, country=country, friends=friends)
        self.countries[player], self.friends[player] = country, friends

    @rule()
    def flush_redis(self):
        connection.client().flushall()
        self.flushed = set(STARTS)

    @rule(shards=st.integers(1, 4))
    def reshard(self, shards):
        self.board.change(shards=shards)

    @rule(
        period=st.sampled_from(list(STARTS)),
        country=st.sampled_from([None, *COUNTRIES]),
        offset=st.integers(0, 7),
        limit=st.integers(1, 4),
        around=st.integers(0, 2),
        values=values,
    )
    def read(self, period, country, offset, limit, around, values):
        view, lines = self.board.view(period, f"country:{country}" if country else ""), self.lines(period, country)
        agreement.check_offset(view, lines, offset, limit)
        self.flushed.discard(period)
        agreement.check_cursors(view, lines, limit)
        agreement.check_would_rank(view, lines, values[: len(self.orders)])
        for index in range(len(lines)):
            agreement.check_rank(view, lines, index, around)
        for player in set(PLAYERS) - {line.player for line in lines}:
            with pytest.raises(NotFound):
                call(rank.standing, view, player)
        for player, listed in self.friends.items():
            rows = call(friends.friends, access.organiser(self.game.id), view, player)
            assert agreement.lines_of(rows) == self.lines(period, country, among=[player, *listed])
        sizes = {f"country:{code}": len(self.lines(period, code)) for code in COUNTRIES}
        assert call(views.segments, view) == {name: size for name, size in sizes.items() if size}

    def teardown(self):
        for period in STARTS:
            self.read(period, None, 0, 3, 1, (1, 1, 1))
        run_jobs()
        # Only the mirrors that were read since a flush have been healed.
        assert [fault for fault in self.game.faults() if "Redis" not in fault] == []

    def new_result(self, player, values, age):
        arrival, at = next(self.arrivals), timezone.now() - timedelta(seconds=age)
        self.results.append(plain.Played(player, values[: len(self.orders)], at, arrival, f"m{arrival}"))
        return self.results[-1]

    def request(self, result, **fields):
        score, *tiebreakers = result.values
        fields = {"at": result.at, "match": result.match, "tiebreakers": tiebreakers} | fields
        return self.board.result(result.player, score, **fields)

    def lines(self, period, country=None, among=PLAYERS):
        shown = {p for p in among if p not in self.banned and country in (None, self.countries.get(p))}
        counted = [r for r in self.results if r.player in shown and not r.voided and r.at >= STARTS[period]]
        return plain.table(self.keep, self.ties, self.orders, counted)

    def check_reply(self, result, receipt, duplicate):
        assert receipt.duplicate == duplicate
        given = {standing.period: standing for standing in receipt.standings}
        for period, start in STARTS.items():
            mine = [line for line in self.lines(period) if line.player == result.player and result.at >= start]
            assert (period in given) == bool(mine)
            for line in mine:
                standing = given[period]
                assert tuple(map(int, (standing.score, *standing.tiebreakers))) == line.values
                # A result that changes nothing repairs nothing, so after a flush its rank may be unknown.
                assert standing.rank == line.rank or (standing.rank is None and period in self.flushed)


@pytest.mark.parametrize(
    ("keep", "ties", "orders"),
    [
        ("best", "first", ("desc", "asc")),
        ("best", "shared", ("asc",)),
        ("latest", "first", ("desc",)),
        ("latest", "shared", ("asc", "desc")),
        ("sum", "first", ("asc", "desc", "desc")),
        ("sum", "shared", ("desc",)),
    ],
)
def test_every_read_agrees_with_a_plain_sort(any_redis, game, clock, keep, ties, orders):
    run_machine(lambda: Machine(keep, ties, orders, clock), f"{keep} {ties}", examples=4)
