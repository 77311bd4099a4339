"""Which of a player's results a ranking counts."""

from collections.abc import Iterable, Sequence
from datetime import datetime
from operator import attrgetter

from msgspec import Struct

from boards.rules import keep, order
from boards.rules.board import Rules

COUNTED, HELD, VOIDED = 0, 1, 2


class Stored(Struct, gc=False):
    """As much of a submission as decides where it counts."""

    number: int
    nonce: int
    score: int
    tiebreakers: Sequence[int]
    bonus: int
    at: datetime
    received_at: datetime
    state: int = COUNTED
    revision: int = 0
    place: int | None = None
    replaced_at: datetime | None = None
    only_period: str | None = None

    @property
    def values(self) -> list[int]:
        return [self.score + self.bonus, *self.tiebreakers]

    @property
    def arrival(self) -> int:
        return self.place or self.number

    @property
    def moment(self) -> order.Moment:
        return order.moment(self.at, self.place or self.number)

    def hidden_by(self, cutoff: datetime | None) -> bool:
        """Whether a freeze hides it: it is dated after the cutoff, or is a replacement that came after."""
        return cutoff is not None and (self.at >= cutoff or (self.revision > 0 and self.received_at >= cutoff))


class Selection(Struct, frozen=True):
    starts_at: datetime | None = None
    ends_at: datetime | None = None
    cutoff: datetime | None = None
    attempts: int | None = None
    entrants_only: bool = False

    def takes(self, result: Stored, period: str) -> bool:
        if result.state != COUNTED or result.only_period not in (None, period):
            return False
        if (self.starts_at and result.at < self.starts_at) or (self.ends_at and result.at >= self.ends_at):
            return False
        if self.cutoff is None:
            return result.replaced_at is None
        return not result.hidden_by(self.cutoff) and (result.replaced_at is None or result.replaced_at >= self.cutoff)

    def fold(self, rules: Rules, period: str, history: Iterable[Stored]) -> keep.Tally | None:
        taken = [result for result in history if self.takes(result, period)]
        if self.attempts:
            taken = sorted(taken, key=attrgetter("arrival"))[: self.attempts]
        return keep.fold(rules.keep, rules.columns, ((result.moment, result.values) for result in taken))
