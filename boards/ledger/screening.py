"""Anti-cheat: whether a result is held for review, and why."""

from collections.abc import Sequence
from datetime import datetime, timedelta

from boards.ledger import podium
from boards.ledger.entries import Slot, Target
from boards.ledger.write import Write
from boards.models import Pace, Stream
from boards.models.people import Person
from boards.models.specs import BoardSpec, StreamSpec
from boards.rules import order
from boards.rules.errors import Unavailable
from boards.rules.keep import Tally
from boards.rules.selection import Stored

MINUTE = timedelta(minutes=1)
BELOW_ALL = b"\xff"


class Screen:
    def __init__(self, write: Write) -> None:
        self._write = write
        self._paces: dict[int, dict[int, list[datetime]]] = {}
        self._paced: set[tuple[int, int]] = set()
        self._last_of_top: dict[StreamSpec, bytes | None] = {}

    def objection(
        self, board: BoardSpec, person: Person, result: Stored, slots: list[Slot], tallies: Sequence[Tally | None]
    ) -> str | None:
        """`tallies` are what the slots would hold if the result counted."""
        rules, column, score = board.rules.screening, board.rules.columns[0], result.values[0]
        if rules is None:
            return None
        if rules.max_per_minute and not self._keeps_pace(board, person, rules.max_per_minute):
            return f"more than {rules.max_per_minute} results in a minute"
        if rules.min_score is not None and score < rules.min_score:
            return f"below the lowest plausible score, {column.display(rules.min_score)}"
        if rules.max_score is not None and score > rules.max_score:
            return f"above the highest plausible score, {column.display(rules.max_score)}"
        moves = [
            (slot, tally)
            for slot, tally in zip(slots, tallies, strict=True)
            if tally and tally != slot.tally and self._is_live(slot.target)
        ]
        if rules.max_gain is not None and _gain(board, moves) > rules.max_gain:
            return f"a gain of more than {column.display(rules.max_gain)}"
        for slot, tally in moves:
            if rules.hold_top and (reason := self._reaches_top(slot, tally, rules.hold_top)):
                return reason
        return None

    def store(self) -> None:
        if self._paced:
            paces = [Pace(board_id=board, player_id=id, times=self._paces[board][id]) for board, id in self._paced]
            Pace.objects.bulk_create(
                paces, update_conflicts=True, unique_fields=["player", "board"], update_fields=["times"]
            )

    def _keeps_pace(self, board: BoardSpec, person: Person, most: int) -> bool:
        if board.id not in self._paces:
            stored = Pace.objects.filter(player_id__in=list(self._write.players.by_id), board_id=board.id)
            self._paces[board.id] = dict(stored.values_list("player_id", "times"))
        now, paces = self._write.now, self._paces[board.id]
        recent = [time for time in paces.get(person.id, ()) if time > now - MINUTE]
        paces[person.id] = [*recent, now][-most:]
        self._paced.add((board.id, person.id))
        return len(recent) < most

    def _is_live(self, target: Target) -> bool:
        """Of a period's rankings, the one that has every result of today's window."""
        live = target.board.ranking(target.period, self._write.now, live=True) or target.period.rankings[-1]
        return live.id == target.ranking.id

    def _reaches_top(self, slot: Slot, tally: Tally, count: int) -> str | None:
        board, period, member = slot.target.board, slot.target.period, slot.member(tally)
        if not slot.official or (slot.tally and member >= slot.member(slot.tally)):
            return None
        # Measured against the public table: during a freeze, a hold would otherwise tell of the hidden one.
        shown = board.ranking(period, self._write.now)
        last = self._last_in_top(shown.stream, count) if shown and shown.stream else None
        if last is None:
            return f"the top {count} could not be checked"
        ties = board.rules.ties == "shared" and order.values_part(member) == order.values_part(last)
        return f"would be in the top {count} of {period.key}" if member < last or ties else None

    def _last_in_top(self, stream: StreamSpec, count: int) -> bytes | None:
        if stream not in self._last_of_top:
            # A period that this write has opened is not in Redis yet.
            filled = Stream.objects.filter(id=stream.id, size__gte=count).exists()
            try:
                self._last_of_top[stream] = (filled and podium.holder(stream, count)) or BELOW_ALL
            except Unavailable:
                self._last_of_top[stream] = None
        return self._last_of_top[stream]


def _gain(board: BoardSpec, moves: list[tuple[Slot, Tally]]) -> int:
    """The least improvement in any period, so that a poor start to a week does not make a usual score a leap."""
    sign = 1 if board.rules.columns[0].order == "desc" else -1
    gains = (
        sign * (tally.values[0] - (slot.tally.values[0] if slot.tally else 0))
        for slot, tally in moves
        if slot.tally or board.rules.keep == "sum"
    )
    return min(gains, default=0)
