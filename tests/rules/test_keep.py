from datetime import UTC, datetime, timedelta

import pytest
from hypothesis import strategies as st

from boards.rules import keep, order
from boards.rules.columns import Column
from tests.core import plain
from tests.rules.seeded import for_all

ORDERS = ("desc", "asc")
COLUMNS = [Column(order=way) for way in ORDERS]
START = datetime(2026, 1, 1, tzinfo=UTC)
arrivals = st.lists(st.tuples(st.tuples(st.integers(-1, 1), st.integers(0, 1)), st.integers(0, 6)), min_size=1)


@pytest.mark.parametrize("rule", ["best", "latest", "sum"])
@for_all(arrivals=arrivals)
def test_any_order_of_arrival_gives_the_entry_that_time_order_does(rule, arrivals):
    tally, results, history = None, [], []
    for number, (values, second) in enumerate(arrivals, 1):
        results.append(plain.Played("ann", values, START + timedelta(seconds=second), number))
        history.append((order.moment(results[-1].at, number), values))
        try:
            tally = keep.add(rule, COLUMNS, tally, values, history[-1][0])
        except keep.NeedsHistory:
            assert rule == "latest"
            assert history[-1] != max(history)
            tally = keep.fold(rule, COLUMNS, history)
        expected, reached = plain.entry(rule, ORDERS, results)
        assert (tuple(tally.values), tally.reached) == (expected, order.moment(reached.at, reached.arrival))
        assert tally == keep.fold(rule, COLUMNS, history)
        assert tally.results == number


def test_best_compares_whole_results():
    assert keep.fold("best", COLUMNS, [(1, (5, 1)), (2, (6, 9))]).values == (6, 9)
