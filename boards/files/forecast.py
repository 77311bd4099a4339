"""What an import would do: the top ten afterwards, and how a corrected file differs from the one before."""

import heapq
from collections.abc import Iterator
from datetime import datetime
from itertools import batched, groupby, islice, zip_longest
from operator import itemgetter

from msgspec import Struct, msgpack

from boards.files import limits
from boards.files.lines import Line, pack, unpack
from boards.files.report import Change, Changes, Leader
from boards.files.spool import Spool
from boards.ledger import history
from boards.ledger.imports import results_of
from boards.models import BoardCounter, Entrant, Entry, Player
from boards.models.imports import Import
from boards.models.specs import BoardSpec, PeriodSpec
from boards.rules import order, ranks
from boards.rules.selection import COUNTED, Selection, Stored

TOP = 10
CHANGES = 100
_line = msgpack.Decoder(Line).decode


class _Person(Struct, gc=False):
    """One player's rows in the new file and in the earlier import, where `row` is the submission's number."""

    id: str
    new: list[Line]
    old: list[Line]

    @property
    def name(self) -> str | None:
        return next((line.name for line in reversed(self.old + self.new) if line.name), None)


class Forecast:
    def __init__(self, spool: Spool, board: BoardSpec, earlier: Import | None, undated: datetime) -> None:
        self.db, self.board, self.undated = spool.db, board, undated
        self.db.execute("CREATE TABLE lines (player TEXT, old INTEGER, line BLOB)")
        for chunk in spool.chunks():
            self._add(unpack(chunk), old=False)
        for after in range(earlier.after_number, earlier.last_number, limits.CHUNK) if earlier else ():
            assert earlier
            found = results_of(earlier, after, after + limits.CHUNK).filter(state=COUNTED)
            rows = found.values_list("number", "player__external_id", "score", "tiebreakers", "at", "player__name")
            self._add(
                [Line(n, id, [first, *rest], at, name, None, None) for n, id, first, rest, at, name in rows], True
            )
        self.db.execute("CREATE INDEX by_player ON lines (player, old)")

    def changes(self) -> Changes:
        changes = Changes()
        for person in self._people():
            old, new = self._by_result(person.old), self._by_result(person.new)
            pairs = [pair for key in old | new for pair in zip_longest(old.get(key, ()), new.get(key, ()))]
            gone = [before for before, after in pairs if not after]
            come = [after for before, after in pairs if not before]
            for before, after in [*filter(all, pairs), *zip_longest(gone, come)]:
                renamed = bool(before and after and after.name and after.name != before.name)
                dated = bool(before and after and before.at != (after.at or self.undated))
                if before and after and before.values == after.values and not renamed and not dated:
                    changes.unchanged += 1
                    continue
                changes.changed += bool(before and after)
                changes.added += not before
                changes.removed += not after
                if len(changes.examples) < CHANGES:
                    told = (self._told(line, renamed, dated) for line in (before, after))
                    changes.examples.append(Change(person.name or person.id, *told))
        return changes

    def top(self, period: PeriodSpec, only: str | None, now: datetime) -> list[Leader]:
        """The live table, whatever a freeze hides."""
        rules, period = self.board.rules, self.board.periods.get(period.key, period)
        ranking = self.board.ranking(period, now, live=True)
        entries = Entry.objects.filter(ranking_id=ranking.id if ranking else 0).order_by("member")
        others = (
            (bytes(member), name or id)
            for member, id, name in entries.values_list("member", "player__external_id", "player__name").iterator()
            if not self.db.execute("SELECT 1 FROM lines WHERE player = ?", [id]).fetchone()
        )
        best = sorted([*islice(others, TOP), *heapq.nsmallest(TOP, self._members(period, only, now))])[:TOP]
        members = tuple(member for member, _ in best)
        return [
            Leader(rank, name, self._shown(order.decode_values(rules.columns, member)))
            for (member, name), rank in zip(
                best, ranks.ranks(ranks.Slice(0, 0, members, 0, 0), rules.ties), strict=True
            )
        ]

    def _members(self, period: PeriodSpec, only: str | None, now: datetime) -> Iterator[tuple[bytes, str]]:
        """The entry that each player of either file would have."""
        board, rules = self.board, self.board.rules
        selection = Selection(period.starts_at, period.ends_at, attempts=period.attempts)
        last = sum(BoardCounter.objects.filter(board_id=board.id).values_list("submissions", flat=True))
        official = dict(Entrant.objects.filter(period_id=period.id).values_list("player__external_id", "official"))
        for people in batched(self._people(), limits.CHUNK, strict=False):
            found = Player.objects.filter(game_id=board.game_id, external_id__in=[person.id for person in people])
            known = {row[0]: row[1:] for row in found.values_list("external_id", "id", "name", "banned")}
            past = history.of_players(board.id, [row[0] for row in known.values()])
            for person in people:
                id, name, banned = known.get(person.id, (0, "", False))
                if banned or (period.entrants_only and person.id not in official):
                    continue
                replaced = {line.row for line in person.old}
                results = [result for result in past[id] if result.number not in replaced]
                for line in person.new:
                    score, *tiebreakers = line.values
                    results.append(Stored(last + line.row, 0, score, tiebreakers, 0, line.at or self.undated, now))
                    results[-1].only_period = only
                if tally := selection.fold(rules, period.key, results):
                    values = order.encode_values(rules.columns, tally.values)
                    member = order.member_of(values, tally.reached, 0, official.get(person.id, True))
                    yield member, person.name or name or person.id

    def _add(self, lines: list[Line], old: bool) -> None:
        self.db.executemany("INSERT INTO lines VALUES (?, ?, ?)", [(line.player, old, pack(line)) for line in lines])

    def _people(self) -> Iterator[_Person]:
        rows = self.db.execute("SELECT player, old, line FROM lines ORDER BY player, old, rowid")
        for id, own in groupby(rows, itemgetter(0)):
            person = _Person(id, [], [])
            for _, old, line in own:
                (person.old if old else person.new).append(_line(line))
            yield person

    def _by_result(self, lines: list[Line]) -> dict[object, list[Line]]:
        found: dict[object, list[Line]] = {}
        for line in lines:
            found.setdefault((*line.values, line.at or self.undated), []).append(line)
        return found

    def _shown(self, values: list[int]) -> list[str]:
        return [column.display(value) for column, value in zip(self.board.rules.columns, values, strict=True)]

    def _told(self, line: Line | None, name: bool, date: bool) -> str:
        if line is None:
            return ""
        told = " / ".join(self._shown(line.values))
        told += f" on {(line.at or self.undated).astimezone(self.board.zone):%Y-%m-%d %H:%M}" if date else ""
        return told + (f" as {line.name or line.player}" if name else "")
