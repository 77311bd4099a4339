from bisect import bisect_left
from random import Random

import pytest

from boards.rules import order
from boards.rules.columns import Column
from boards.rules.histogram import POINTS, from_samples

SCORES = {
    "long tail": lambda random: int(random.paretovariate(0.5) * 10),
    "mostly zero": lambda random: random.randrange(10**6) if random.random() < 0.1 else 0,
}
SHARDS = {
    "one": lambda player, score: 0,
    "sixteen": lambda player, score: player % 16,
    "lopsided": lambda player, score: min(score % 64, 3),
}


def sampled(members):
    count = min(len(members), POINTS)
    return len(members), [members[n * (len(members) - 1) // max(count - 1, 1)] for n in range(count)]


def build(scores, shard_of):
    shards = [[] for _ in range(16)]
    for player, score in enumerate(scores):
        member = order.member_of(order.encode_values([Column()], [score]), player, player)
        shards[shard_of(player, score)].append(member)
    members = sorted(member for shard in shards for member in shard)
    return members, from_samples([sampled(sorted(shard)) for shard in shards])


@pytest.mark.parametrize("shards", SHARDS)
@pytest.mark.parametrize("scores", SCORES)
@pytest.mark.parametrize("total", [POINTS + 1, 40_000])
def test_estimates_are_within_half_a_percentage_point(total, scores, shards):
    random = Random(1)
    members, histogram = build([SCORES[scores](random) for _ in range(total)], SHARDS[shards])
    assert (histogram.total, histogram.before(members[0])) == (total, 0)
    for member in [*members[::37], members[-1]]:
        for bound in (member, order.values_part(member)):
            assert abs(histogram.before(bound) - bisect_left(members, bound)) < total * 0.005


@pytest.mark.parametrize("total", [0, 1, POINTS])
def test_a_small_table_is_exact(total):
    members, histogram = build(range(total), SHARDS["sixteen"])
    assert [histogram.before(bound) for bound in [*members, b"\xff"]] == list(range(total + 1))
