from bisect import bisect_left

from hypothesis import strategies as st

from boards.rules import order, ranks
from boards.rules.columns import Column
from boards.rules.ranks import Slice
from tests.rules.seeded import for_all

# For each player: a score, whether they are official, and their shard.
players = st.lists(st.tuples(st.integers(0, 4), st.sampled_from([True, True, False]), st.integers(0, 2)), max_size=30)
small = st.integers(0, 5)


def member(score, player, official=True):
    return order.member_of(order.encode_values([Column()], [score]), player, player, official)


def table(players, shard=None):
    return sorted(
        member(score, n, official) for n, (score, official, own) in enumerate(players) if shard in (None, own)
    )


def part(members, start, end):
    """A slice, by counting."""
    if not (some := tuple(members[max(start, 0) : max(end, 0)])):
        return Slice(len(members), len(members), (), 0, 0)
    ahead = [other for other in members if other < some[0] and order.is_official(other)]
    better = [other for other in ahead if order.values_part(other) != order.values_part(some[0])]
    return Slice(len(members), max(start, 0), some, len(ahead), len(better))


def test_the_two_tie_rules():
    members = table([(9, True, 0), (7, False, 0), (7, True, 0), (7, True, 0), (5, True, 0)])
    assert list(ranks.ranks(part(members, 0, 5), "first")) == [1, None, 2, 3, 4]
    assert list(ranks.ranks(part(members, 0, 5), "shared")) == [1, None, 2, 2, 4]


@for_all(players, st.integers(0, 30), st.sampled_from(["first", "shared"]))
def test_a_slice_has_the_ranks_of_the_whole_table(players, start, ties):
    members = table(players)
    whole = list(ranks.ranks(part(members, 0, 30), ties))
    assert list(ranks.ranks(part(members, start, 30), ties)) == whole[start:]


@for_all(players, small, st.integers(0, 30), small, small, st.booleans())
def test_merged_shards_equal_one_table(players, score, player, before, after, fill):
    pivot, count, members = member(score, player), before + 1 + after, table(players)
    shards = [table(players, shard) for shard in range(3)]
    pieces = [part(some, bisect_left(some, pivot) - count - 1, bisect_left(some, pivot) + count) for some in shards]
    start = bisect_left(members, pivot) - before
    if fill:
        start = max(0, min(start, len(members) - count))
    assert ranks.merge(pieces, pivot, before, count, fill) == part(members, start, start + count)


@for_all(players, small, st.integers(0, 30), st.integers(1, 5))
def test_a_cut_equals_reading_from_there(players, start, further, count):
    members, position = table(players), start + further
    assert ranks.cut(part(members, start, 30), position, count) == part(members, position, position + count)


def test_top_percent_rounds_up():
    assert [ranks.top_percent(*place) for place in ((1, 50_000_000), (1, 3), (3, 3))] == [0.01, 33.34, 100]
