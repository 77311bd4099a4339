"""The answer to a stored result: its id, and the player's score and rank in each period."""

from collections import defaultdict

from msgspec import Struct

from boards.ledger.entries import Slot
from boards.ledger.submit import Accepted, Outcome
from boards.mirror import apply
from boards.models.players import NUMBER_MASK
from boards.models.results import public_id
from boards.models.specs import RankingSpec, StreamSpec
from boards.rules import order
from boards.rules.errors import Refusal
from boards.rules.keep import Tally


class Placing(Struct, gc=False):
    period: str
    rank: int | None
    score: str
    tiebreakers: list[str]


class Receipt(Struct, omit_defaults=True, gc=False):
    id: str
    duplicate: bool
    standings: list[Placing]
    # Why the result is held for review, if it is.
    held: str | None = None


def receipts(outcome: Outcome) -> list[Receipt | Refusal]:
    """Call once the write has committed, because ranks come from Redis."""
    return _Receipts(outcome).make()


class _Receipts:
    def __init__(self, outcome: Outcome) -> None:
        self.outcome = outcome
        self.shown: dict[tuple[int, bool], RankingSpec | None] = {}
        self.asked: defaultdict[StreamSpec, list[apply.Question]] = defaultdict(list)
        self.blanks: defaultdict[StreamSpec, list[Placing]] = defaultdict(list)

    def make(self) -> list[Receipt | Refusal]:
        made = [self._receipt(answer) if isinstance(answer, Accepted) else answer for answer in self.outcome.answers]
        asked = [(stream, self.outcome.versions.get(stream, 0), some) for stream, some in self.asked.items()]
        for blanks, ranks in zip(self.blanks.values(), apply.ranks(asked) if asked else (), strict=True):
            for standing, rank in zip(blanks, ranks or (), strict=False):
                standing.rank = rank
        return made

    def _receipt(self, accepted: Accepted) -> Receipt:
        board, stored, now = accepted.board, accepted.stored, self.outcome.now
        # During a freeze players still see their own score, from the live ranking, but no rank.
        hidden = board.freezes_at is not None and (board.frozen(now) or stored.hidden_by(board.freezes_at))
        standings = []
        for slot, tally in zip(accepted.slots, accepted.tallies, strict=True):
            period = slot.target.period
            if (period.id, hidden) not in self.shown:
                self.shown[period.id, hidden] = board.ranking(period, now, live=hidden)
            shown = self.shown[period.id, hidden]
            if tally and slot.target.ranking.id == (shown or period.rankings[-1]).id:
                standings.append(self._standing(slot, tally, ranked=shown is not None and not hidden))
        return Receipt(public_id(stored.number, stored.nonce), accepted.duplicate, standings, accepted.held)

    def _standing(self, slot: Slot, tally: Tally, ranked: bool) -> Placing:
        rules, stream = slot.target.board.rules, slot.target.ranking.stream
        score, *tiebreakers = [column.text(value) for column, value in zip(rules.columns, tally.values, strict=True)]
        standing = Placing(slot.target.period.key, None, score, tiebreakers)
        if ranked and stream and slot.official:
            member = slot.member(tally)
            bound = order.values_part(member) if rules.ties == "shared" else member
            self.asked[stream].append((slot.person.id & NUMBER_MASK, bound))
            self.blanks[stream].append(standing)
        return standing
