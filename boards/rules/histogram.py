"""An equal-depth histogram: members at evenly spaced ranks. Its error does not depend on how skewed the scores are."""

from bisect import bisect_left
from collections.abc import Sequence
from itertools import accumulate

from msgspec import Struct

POINTS = 1_000


class Histogram(Struct, frozen=True, array_like=True):
    total: int
    # Best first, both ends included. Each stands for total / len(points) entries.
    points: list[bytes]

    def before(self, bound: bytes) -> int:
        """About how many entries stand before a member, or before some values. Exact for a small table."""
        passed = bisect_left(self.points, bound)
        if passed == 0 or len(self.points) == self.total:
            return passed
        return min(self.total - 1, round((passed - 0.5) * (self.total - 1) / (len(self.points) - 1)))


def from_samples(shards: Sequence[tuple[int, Sequence[bytes]]]) -> Histogram:
    """From each shard's size, and members at evenly spaced positions in it."""
    total = sum(size for size, _ in shards)
    weighted = sorted((member, size / len(members)) for size, members in shards for member in members)
    if len(weighted) <= POINTS:
        return Histogram(total, [member for member, _ in weighted])
    reach = list(accumulate(weight for _, weight in weighted))
    inner = (bisect_left(reach, n * total / (POINTS - 1)) for n in range(POINTS - 1))
    return Histogram(total, [weighted[index][0] for index in (*inner, -1)])
