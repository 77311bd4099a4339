"""The numbers behind the SVG charts. Positions are percentages, so a chart fits any width and its text stays crisp."""

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime
from typing import NamedTuple

from boards.pages.bodies import kept_briefly
from boards.rules import order
from boards.rules.columns import Column
from boards.rules.errors import Unavailable
from boards.standings import distribution
from boards.standings.career import Played
from boards.standings.views import View

BARS = 30
FEWEST_PLAYERS = 10
# This share of the players at each end goes into the outermost bar, so that one wild score cannot flatten the rest.
OUTLIERS = 0.005


class Spread(NamedTuple):
    column: Column
    low: int = 0
    high: int = 0
    median: int = 0
    # The left edge, width, top and height of each bar; none where there is nothing to draw.
    bars: Sequence[tuple[str, str, str, str]] = ()

    def x(self, value: int) -> float:
        return 100 * (min(max(value, self.low), self.high) - self.low + 0.5) / (self.high - self.low + 1)

    @property
    def labels(self) -> list[str]:
        return [self.column.display(value) for value in (self.low, self.median, self.high)]


@kept_briefly
async def spread(view: View) -> Spread:
    columns, values = view.board.rules.columns[:1], []
    with suppress(Unavailable):
        points = (await distribution.histogram(view)).points
        values = sorted(order.decode_values(columns, member)[0] for member in points)
    skipped = int(len(values) * OUTLIERS)
    if len(values) < FEWEST_PLAYERS or values[skipped] == values[-1 - skipped]:
        return Spread(columns[0])
    scale = Spread(columns[0], values[skipped], values[-1 - skipped], values[len(values) // 2])
    count = min(BARS, scale.high - scale.low + 1, len(values) // 2)
    sizes = Counter(min(count - 1, int(scale.x(value) * count / 100)) for value in values)
    heights = [max(1.5, 100 * sizes[bar] / max(sizes.values())) for bar in range(count)]
    bars = [
        (_percent((100 * bar + 8) / count), _percent(84 / count), _percent(100 - height), _percent(height))
        for bar, height in enumerate(heights)
    ]
    return scale._replace(bars=bars)


class Point(NamedTuple):
    x: str
    y: str
    at: datetime
    display: str


class Progress(NamedTuple):
    points: list[Point]
    line: str
    top: str
    bottom: str


def progress(column: Column, results: Sequence[Played]) -> Progress | None:
    """Results over time, the better ones higher. They come newest first."""
    if len(results) < 2 or results[0].at == results[-1].at:
        return None
    start, length = results[-1].at, results[0].at - results[-1].at
    scores = sorted((result.score for result in results), reverse=column.order == "desc")
    best, worst = scores[0], scores[-1]
    points = [
        Point(
            f"{100 * (result.at - start) / length:.2f}",
            f"{100 * (result.score - best) / (worst - best) if worst != best else 50:z.2f}",
            result.at,
            column.display(result.score),
        )
        for result in reversed(results)
    ]
    line = " ".join(f"{point.x},{point.y}" for point in points)
    return Progress(points, line, column.display(best), column.display(worst))


def _percent(share: float) -> str:
    return f"{share:.1f}%"
