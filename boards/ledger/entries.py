"""The entries that a write has touched: folding results into them, and storing those that changed."""

from collections.abc import Collection, Iterable
from typing import TYPE_CHECKING, Final

from msgspec import Struct

from boards.ledger import history
from boards.mirror import items
from boards.models import Entrant, sql
from boards.models.people import Person
from boards.models.players import NUMBER_MASK
from boards.models.specs import BoardSpec, PeriodSpec, RankingSpec
from boards.rules import keep, order
from boards.rules.keep import Tally
from boards.rules.selection import Stored

if TYPE_CHECKING:
    from boards.ledger.write import Write

WANTED: Final = "unnest($1::int8[], $2::int8[]) WITH ORDINALITY AS x(ranking, player, n)"
LOAD: Final = f"""
    SELECT x.n, e.* FROM {WANTED}, LATERAL (
        SELECT member, last, results, segments FROM boards_entry
        WHERE ranking_id = x.ranking AND player_id = x.player OFFSET 0
    ) AS e
"""
DELETE: Final = f"""
    DELETE FROM boards_entry WHERE ctid = ANY(ARRAY(SELECT e.ctid FROM {WANTED},
        LATERAL (SELECT ctid FROM boards_entry WHERE ranking_id = x.ranking AND player_id = x.player OFFSET 0) AS e))
"""
INSERT: Final = """
    INSERT INTO boards_entry (ranking_id, player_id, member, last, results, segments)
    SELECT r, p, decode(m, 'base64'), decode(l, 'base64'), n, s
    FROM json_to_recordset($1::json) AS x(r int8, p int8, m text, l text, n int, s text)
"""
OR_UPDATE: Final = """
    ON CONFLICT (ranking_id, player_id) DO UPDATE
    SET member = excluded.member, last = excluded.last, results = excluded.results, segments = excluded.segments
"""

# An entry as the table has it: member, last, results, segments.
type Row = tuple[bytes, bytes | None, int, str]


class Target(Struct, frozen=True, eq=False):
    """A ranking that writes still reach."""

    board: BoardSpec
    period: PeriodSpec
    ranking: RankingSpec

    @property
    def has_list(self) -> bool:
        return self.period.has_entrants or self.ranking.selection.entrants_only


class Slot(Struct, gc=False):
    """One player's place in one ranking, as stored and as it is now."""

    target: Target
    person: Person
    stored: Row | None = None
    tally: Tally | None = None
    # Whether the player may have an entry here, and if so whether it holds a rank.
    admitted: bool = True
    official: bool = True

    def member(self, tally: Tally) -> bytes:
        values = order.encode_values(self.target.board.rules.columns, tally.values)
        return order.member_of(values, tally.reached, self.person.id & NUMBER_MASK, self.official)

    def row(self) -> Row | None:
        if (tally := self.tally) is None:
            return None
        names = self.target.ranking.segments
        segments = self.person.profile.look_on(self.target.board.id).segments(names) if names else ""
        return self.member(tally), tally.last.to_bytes(12) if tally.last else None, tally.results, segments


class Packed(Struct, gc=False):
    r: int
    p: int
    m: bytes
    l: bytes | None  # noqa: E741
    n: int
    s: str


def targets(board: BoardSpec, periods: Iterable[PeriodSpec]) -> list[Target]:
    return [Target(board, period, ranking) for period in periods for ranking in period.rankings if ranking.stream]


class Entries:
    def __init__(self, write: Write) -> None:
        self._write = write
        self._slots: dict[tuple[int, int], Slot] = {}
        self._histories: dict[tuple[int, int], list[Stored]] = {}
        # Results of this write that are not in the table yet, by board and player.
        self.pending: dict[tuple[int, int], list[Stored]] = {}

    def load(self, wanted: Iterable[tuple[Target, Person]]) -> None:
        """Fetch many slots in one query, ahead of their use."""
        fresh = []
        for target, person in wanted:
            if (target.ranking.id, person.id) not in self._slots:
                slot = self._slots[target.ranking.id, person.id] = Slot(target, person)
                fresh.append(slot)
        self._fill(fresh)

    def slot(self, target: Target, person: Person) -> Slot:
        key = target.ranking.id, person.id
        if (slot := self._slots.get(key)) is None:
            slot = self._slots[key] = Slot(target, person)
            if target.has_list or person.id not in self._write.players.new:
                self._fill([slot])
        return slot

    def after(self, slot: Slot, result: Stored) -> Tally | None:
        """What the tally would be with one more result, which is not a replacement."""
        target, tally = slot.target, slot.tally
        selection, rules = target.ranking.selection, target.board.rules
        if not slot.admitted or slot.person.profile.banned or not selection.takes(result, target.period.key):
            return tally
        if tally is None and target.ranking.state == "building":
            # The job that builds it skips players who have an entry, so a first entry must be whole.
            return self.folded(slot, [*self.history(target.board, slot.person), result])
        if tally and selection.attempts and tally.results >= selection.attempts:
            return tally
        try:
            return keep.add(rules.keep, rules.columns, tally, result.values, result.moment)
        except keep.NeedsHistory:
            return self.folded(slot, [*self.history(target.board, slot.person), result])

    def folded(self, slot: Slot, results: Iterable[Stored]) -> Tally | None:
        if not slot.admitted or slot.person.profile.banned:
            return None
        return slot.target.ranking.selection.fold(slot.target.board.rules, slot.target.period.key, results)

    def history(self, board: BoardSpec, person: Person) -> list[Stored]:
        key = board.id, person.id
        self._load_histories(board, [person])
        return self._histories[key] + self.pending.get(key, [])

    def refold(self, board: BoardSpec, persons: Collection[Person], only: list[Target] | None = None) -> list[Slot]:
        """Fold these players again from their history: the one answer to a void, a ban or a new window."""
        slots = self.touch(board, persons, only)
        self._load_histories(board, {slot.person for slot in slots if slot.admitted and not slot.person.profile.banned})
        for slot in slots:
            key = board.id, slot.person.id
            slot.tally = self.folded(slot, self._histories.get(key, []) + self.pending.get(key, []))
        return slots

    def touch(self, board: BoardSpec, persons: Collection[Person], only: list[Target] | None = None) -> list[Slot]:
        """Load these players' entries, so that storing notices a change of segment."""
        wanted = [(target, person) for target in only or targets(board, board.open_periods) for person in persons]
        self.load(wanted)
        return [self._slots[target.ranking.id, person.id] for target, person in wanted]

    def discard(self) -> None:
        self._slots.clear()

    def store(self) -> None:
        added, updated, dropped = [], [], []
        for slot in self._slots.values():
            row, stored, stream = slot.row(), slot.stored, slot.target.ranking.stream
            if row == stored or stream is None:
                continue
            number = slot.person.id & NUMBER_MASK
            if row is None:
                dropped.append(slot)
                self._write.growth[stream] -= 1
                items.add_entry(self._write.items(stream), number, None)
                continue
            packed = Packed(slot.target.ranking.id, slot.person.id, *row)
            if stored is None:
                added.append(packed)
                self._write.growth[stream] += 1
            else:
                updated.append(packed)
            if stored is None or row[0] != stored[0] or row[3] != stored[3]:
                items.add_entry(self._write.items(stream), number, row[0], row[3])
        if updated or added:
            sql.send(INSERT + OR_UPDATE if updated else INSERT, sql.json(added + updated))
        if dropped:
            sql.rows(DELETE, *_arrays(dropped))

    def _load_histories(self, board: BoardSpec, persons: Iterable[Person]) -> None:
        missing = [person.id for person in persons if (board.id, person.id) not in self._histories]
        found = history.of_players(board.id, [id for id in missing if id not in self._write.players.new])
        self._histories |= {(board.id, id): found[id] for id in missing}

    def _fill(self, slots: list[Slot]) -> None:
        self._admit(slots)
        new = self._write.players.new
        if old := [slot for slot in slots if slot.person.id not in new]:
            for n, member, last, results, segments in sql.rows(LOAD, *_arrays(old)):
                slot = old[n - 1]
                slot.stored = member, last, results, segments
                values = order.decode_values(slot.target.board.rules.columns, member)
                slot.tally = Tally(values, order.reached_of(member), int.from_bytes(last) if last else None, results)

    def _admit(self, slots: list[Slot]) -> None:
        if listed := [slot for slot in slots if slot.target.has_list]:
            entrants = Entrant.objects.filter(
                period_id__in={slot.target.period.id for slot in listed},
                player_id__in={slot.person.id for slot in listed},
            )
            official = {(entrant.period_id, entrant.player_id): entrant.official for entrant in entrants}
            for slot in listed:
                key = slot.target.period.id, slot.person.id
                slot.admitted = key in official or not slot.target.ranking.selection.entrants_only
                slot.official = official.get(key, True)


def _arrays(slots: list[Slot]) -> tuple[str, str]:
    return sql.integers([slot.target.ranking.id for slot in slots]), sql.integers([slot.person.id for slot in slots])
