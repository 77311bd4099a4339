from datetime import UTC

from hypothesis import strategies as st

from boards.rules import limits, order
from boards.rules.columns import Column
from tests.core.plain import sort_key
from tests.rules.seeded import for_all

# A sum can pass 64 bits when a result is voided. The encoding changes length at each power of 256.
edges = st.builds(
    lambda sign, n, off: sign * 256**n + off, st.sampled_from([1, -1]), st.integers(0, 9), st.integers(-1, 1)
)
values = st.lists(st.integers(-1, 1) | edges | st.integers(-(2**70), 2**70), min_size=3, max_size=3)
times = st.datetimes(limits.EARLIEST.replace(tzinfo=None), limits.LATEST.replace(tzinfo=None), timezones=st.just(UTC))
entries = st.tuples(values, times, st.integers(1, 2**40 - 1), st.integers(1, 2**31 - 1), st.booleans())
orders = st.lists(st.sampled_from(["asc", "desc"]), min_size=3, max_size=3)


def member(columns, values, at, number, player, official):
    return order.member_of(order.encode_values(columns, values), order.moment(at, number), player, official)


@for_all(orders, entries)
def test_a_member_gives_back_what_it_was_made_of(orders, entry):
    columns, (values, at, _, player, official) = [Column(order=way) for way in orders], entry
    made = member(columns, *entry)
    assert order.decode_values(columns, made) == values
    assert order.values_part(made) == order.encode_values(columns, values)
    assert (order.time_of(order.reached_of(made)), order.player_of(made)) == (at, player)
    assert order.is_official(made) == official


@for_all(orders, st.lists(entries, min_size=2, max_size=12, unique_by=lambda entry: entry[2]))
def test_byte_order_is_values_then_time_then_arrival(orders, entries):
    columns = [Column(order=way) for way in orders]
    expected = sorted(entries, key=lambda entry: (sort_key(orders, entry[0]), entry[1], entry[2]))
    assert sorted(entries, key=lambda entry: member(columns, *entry)) == expected
