"""Dates, freezes and entrants change while refolds are half done; each table still ends as a plain sort has it."""

from dataclasses import replace
from datetime import timedelta
from itertools import count

import pytest
from django.utils import timezone
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, precondition, rule

from boards.ledger import jobs
from boards.rules.errors import Unavailable
from tests.core import agreement, plain
from tests.core.driver import Game
from tests.core.machines import run_machine
from tests.fixtures import NOON

STEP = timedelta(hours=4)
PERIODS = ("cup", "all-time", "last-2-days")

players = st.sampled_from(["a", "b", "c", "d"])
scores = st.integers(0, 3)
steps = st.integers(-4, 4)


class Machine(RuleBasedStateMachine):
    def __init__(self, keep, clock):
        super().__init__()
        self.keep, self.clock, self.arrivals = keep, clock, count()
        clock.move_to(NOON)
        self.board = Game().board(keep=keep, schedules=PERIODS[1:], grace_seconds=30 * 86_400)
        self.contest = {"starts_at": NOON - STEP, "ends_at": NOON + STEP, "freezes_at": None, "attempts": None}
        self.board.contest(**self.contest)
        # By match: when each later version of the result came, and its values.
        self.results, self.replacements, self.unofficial = [], {}, set()

    @rule(batch=st.lists(st.tuples(players, scores, st.integers(0, 4)), min_size=1, max_size=4))
    def post(self, batch):
        for player, score, age in batch:
            arrival = next(self.arrivals)
            result = plain.Played(player, (score,), timezone.now() - age * STEP, arrival, f"m{arrival}")
            result.receipt = self.board.post(player, score, at=result.at, match=result.match)
            self.results.append(result)

    @precondition(lambda self: any(not result.voided for result in self.results))
    @rule(random=st.randoms(), score=st.none() | scores)
    def void_or_replace(self, random, score):
        result = random.choice([result for result in self.results if not result.voided])
        if score is None:
            self.board.void(result.receipt)
            result.voided = True
        else:
            result.receipt = self.board.post(result.player, score, match=result.match, replace=True)
            self.replacements.setdefault(result.match, []).append((timezone.now(), (score,)))

    @rule(times=st.lists(steps, min_size=3, max_size=3, unique=True), freeze=st.booleans())
    def set_dates(self, times, freeze):
        start, middle, end = (timezone.now() + n * STEP for n in sorted(times))
        self.change(starts_at=start, ends_at=end, freezes_at=middle if freeze else None)

    @rule(longer=st.integers(0, 2), attempts=st.sampled_from([None, None, 2]), lift=st.booleans())
    def amend(self, longer, attempts, lift):
        self.change(ends_at=self.contest["ends_at"] + longer * STEP, attempts=attempts)
        if lift:
            self.change(freezes_at=None)

    @rule(player=players)
    def toggle_official(self, player):
        self.unofficial ^= {player}
        self.board.entrants({player: player not in self.unofficial})

    @rule(count=st.integers(1, 3))
    def wait(self, count):
        self.clock.shift(count * STEP)

    @rule(every=st.integers(1, 3))
    def work_a_little(self, every):
        self.board.game.tick()
        for job in jobs.unfinished().filter(kind="refold").order_by("-id")[::every]:
            jobs.advance(job.id, 0)

    @rule(period=st.sampled_from(PERIODS))
    def nothing_leaks_meanwhile(self, period):
        try:
            rows = self.board.rows(period)
        except Unavailable:
            return
        assert not self.cutoff or all(row.reached_at < self.cutoff for row in rows)

    @rule()
    def settle(self):
        self.board.game.work()
        for period in PERIODS:
            for live in (False, True):
                lines = self.lines(period, None if live else self.cutoff)
                assert agreement.lines_of(self.board.rows(period, live=live)) == lines

    def teardown(self):
        self.settle()
        assert self.board.game.faults() == []
        # Or the next run's ticks would move this board too.
        self.board.delete()

    def change(self, **fields):
        self.contest |= fields
        self.board.contest(**fields)

    @property
    def cutoff(self):
        freezes_at = self.contest["freezes_at"]
        return freezes_at if freezes_at and freezes_at <= timezone.now() else None

    def lines(self, period, cutoff):
        counted = []
        for result in self.results:
            if not result.voided and self.holds(period, result.at) and not (cutoff and result.at >= cutoff):
                later = [new for came, new in self.replacements.get(result.match, ()) if not cutoff or came < cutoff]
                tries = sum(other.player == result.player for other in counted)
                if period != "cup" or tries != self.contest["attempts"]:
                    counted.append(replace(result, values=[result.values, *later][-1]))
        return plain.table(self.keep, "first", ["desc"], counted, self.unofficial if period == "cup" else ())

    def holds(self, period, at):
        if period == "cup":
            return self.contest["starts_at"] <= at < self.contest["ends_at"]
        return period == "all-time" or (timezone.now().date() - at.date()).days < 2


@pytest.mark.parametrize("keep", ["best", "latest", "sum"])
def test_every_table_ends_as_a_plain_sort_has_it(game, clock, big, keep):
    run_machine(lambda: Machine(keep, clock), keep, examples=3)
