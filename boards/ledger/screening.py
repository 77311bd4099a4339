"""Anti-cheat: whether a result is held for review, and why."""

from collections.abc import Sequence
from datetime import datetime, timedelta

from boards import background
from boards.ledger.entries import Slot
from boards.ledger.write import Write
from boards.mirror.ranking import RankingReader
from boards.models import Pace
from boards.models.people import Person
from boards.models.specs import BoardSpec, StreamSpec
from boards.rules.errors import Unavailable
from boards.rules.keep import Tally
from boards.rules.ranks import Extent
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
        for slot, tally in zip(slots, tallies, strict=True):
            if tally is None or (slot.tally and slot.member(tally) >= slot.member(slot.tally)):
                continue
            if rules.max_gain is not None and (slot.tally or board.rules.keep == "sum"):
                gain = tally.values[0] - (slot.tally.values[0] if slot.tally else 0)
                if (gain if column.order == "desc" else -gain) > rules.max_gain:
                    return f"a gain of more than {column.display(rules.max_gain)}"
            if rules.hold_top and (stream := slot.target.ranking.stream):
                if (last := self._last_in_top(stream, rules.hold_top)) is None:
                    return f"the top {rules.hold_top} could not be checked"
                if slot.member(tally) < last:
                    return f"would be in the top {rules.hold_top} of {slot.target.period.key}"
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

    def _last_in_top(self, stream: StreamSpec, count: int) -> bytes | None:
        if stream not in self._last_of_top:
            try:
                piece = background.wait(RankingReader(stream).at_position(Extent("", 0, 1), count - 1))
                self._last_of_top[stream] = piece.members[0] if piece.members else BELOW_ALL
            except Unavailable:
                self._last_of_top[stream] = None
        return self._last_of_top[stream]
