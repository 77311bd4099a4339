"""One write to a game: its lock, what it has changed so far, and the statement that stores it."""

from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from datetime import datetime
from itertools import accumulate
from typing import Any, Final, NamedTuple

import msgspec
from django.db import transaction
from django.utils import timezone

from boards import signals
from boards.ledger.entries import Entries
from boards.ledger.roster import Roster
from boards.mirror import items
from boards.mirror.items import Change, Items
from boards.models import AuditRecord, Board, GameCounter, sql
from boards.models.base import random_tag
from boards.models.loading import load_game
from boards.models.specs import BoardSpec, GameSpec, PeriodSpec, StreamSpec
from boards.rules import limits, text
from boards.rules.errors import NotFound

# The planner settings last for the transaction. They keep a plan that was made while a table was still tiny
# from scanning it once it is big.
LOCK: Final = """
    SELECT players, events, revision, set_config('lock_timeout', '10s', true), set_config('jit', 'off', true),
        set_config('enable_seqscan', 'off', true), set_config('enable_sort', 'off', true),
        set_config('plan_cache_mode', 'force_generic_plan', true)
    FROM boards_gamecounter WHERE game_id = $1 FOR UPDATE
"""
COUNTERS: Final = """
    SELECT board_id, submissions, latest_at, received_at FROM boards_boardcounter WHERE board_id = ANY($1::int8[])
"""
STORE: Final = """
    WITH game AS (
        UPDATE boards_gamecounter SET players = $2, events = $3 WHERE game_id = $1
    ), boards AS (
        INSERT INTO boards_boardcounter (board_id, submissions, latest_at, received_at)
        SELECT * FROM json_to_recordset($4::json)
            AS x(id int8, submissions int8, latest_at timestamptz, received_at timestamptz)
        ON CONFLICT (board_id) DO UPDATE
        SET submissions = excluded.submissions, latest_at = excluded.latest_at, received_at = excluded.received_at
    ), events AS (
        INSERT INTO boards_event (game_id, tag, number, count, type, board_id, data)
        SELECT $1, $6, * FROM json_to_recordset($5::json)
            AS x(number int8, count int, type text, board int8, data jsonb)
    ), streams AS (
        UPDATE boards_stream
        SET counter = counter + 1, tag = $6, size = size + ($8::int8[])[array_position($7::int8[], id)]
        WHERE id = ANY($7::int8[])
    )
    INSERT INTO boards_streamchange (stream_id, counter, base_tag, tag, items)
    SELECT s.id, s.counter + 1, s.tag, $6, substring($9::bytea FROM x.start FOR x.length)
    FROM unnest($7::int8[], $10::int[], $11::int[]) AS x(id, start, length),
        LATERAL (SELECT * FROM boards_stream WHERE id = x.id OFFSET 0) AS s
    RETURNING stream_id, counter, base_tag
"""

_games: dict[int, GameSpec] = {}


class Actor(NamedTuple):
    """Who is doing something, and why, for the audit log."""

    name: str
    reason: str = ""


class BoardCount(msgspec.Struct):
    id: int
    submissions: int
    latest_at: datetime | None
    received_at: datetime | None

    def next_number(self, at: datetime, now: datetime) -> int:
        self.submissions += 1
        if self.received_at is None or self.received_at < now:
            self.received_at = now
        self.reach(at)
        return self.submissions

    def reach(self, at: datetime) -> None:
        if self.latest_at is None or self.latest_at < at:
            self.latest_at = at


class Write:
    def __init__(self, game_id: int) -> None:
        locked = sql.rows(LOCK, game_id)
        if not locked:
            raise NotFound("there is no such game")
        self.last_player, self._last_event, revision = locked[0][:3]
        known = _games.get(game_id)
        self.game = _games[game_id] = known if known and known.revision == revision else load_game(game_id, known)
        self.now = timezone.now()
        self.players = Roster(self)
        self.entries = Entries(self)
        self.growth: Counter[StreamSpec] = Counter()
        # The version counter that each changed stream has after this write.
        self.versions: dict[StreamSpec, int] = {}
        # Archived periods that backdated results have asked about, by board id and key.
        self.old_periods: dict[tuple[int, str], PeriodSpec | None] = {}
        # Whether Redis must have this write before the caller goes on. The middle of an import need not wait.
        self.awaited = True
        self._counts: dict[int, BoardCount] = {}
        self._items: dict[StreamSpec, Items] = {}
        self._events: list[dict[str, Any]] = []
        self._settings_changed = False

    def board(self, board_id: int) -> BoardSpec:
        if board_id not in self.game.boards:
            raise NotFound("there is no such board")
        return self.game.boards[board_id]

    def load_counts(self, board_ids: Iterable[int]) -> None:
        if missing := [id for id in board_ids if id not in self._counts]:
            self._counts |= {row[0]: BoardCount(*row) for row in sql.rows(COUNTERS, sql.integers(missing))}

    def count(self, board_id: int) -> BoardCount:
        if board_id not in self._counts:
            self.load_counts([board_id])
        return self._counts[board_id]

    def items(self, stream: StreamSpec) -> Items:
        """Where to add what Redis must change. Asking is enough to give the stream a new version."""
        if stream not in self._items:
            self._items[stream] = items.no_items(stream)
        return self._items[stream]

    def emit(self, kind: str, board_id: int | None, data: dict[str, Any], count: int = 1) -> None:
        self._events.append(
            {"number": self._last_event + 1, "count": count, "type": kind, "board": board_id, "data": data}
        )
        self._last_event += count

    def audit(
        self, actor: Actor, action: str, board: BoardSpec | None = None, player_id: int | None = None, detail: str = ""
    ) -> None:
        AuditRecord.objects.create(
            game_id=self.game.id,
            actor=actor.name,
            action=action,
            board_slug=board.slug if board else "",
            player_id=player_id,
            detail=detail,
            reason=text.line("reason", actor.reason, limits.REASON),
        )

    def settings_changed(self, board_id: int | None = None) -> None:
        """Call after changing a key, a board, a period or a ranking: this and every other process load them again."""
        if board_id is not None:
            Board.objects.filter(id=board_id).update(revision=random_tag())
        GameCounter.objects.filter(game_id=self.game.id).update(revision=random_tag())
        self.game = _games[self.game.id] = load_game(self.game.id, self.game)
        self._settings_changed = True

    def reload(self, board_id: int) -> BoardSpec:
        self.settings_changed(board_id)
        return self.board(board_id)

    def store(self) -> None:
        self.players.store()
        self.entries.store()
        changes = []
        if self._items or self._events or self._counts:
            streams, tag = {stream.id: stream for stream in self._items}, random_tag()
            packed = [items.pack(some) for some in self._items.values()]
            lengths = list(map(len, packed))
            logged = sql.rows(
                STORE,
                self.game.id,
                self.last_player,
                self._last_event,
                sql.json(list(self._counts.values())),
                sql.json(self._events),
                tag,
                sql.integers(list(streams)),
                sql.integers([self.growth[stream] for stream in self._items]),
                # Not an array, of which psycopg would keep a copy until the next garbage collection.
                b"".join(packed),
                sql.integers(list(accumulate(lengths, initial=1))[:-1]),
                sql.integers(lengths),
            )
            changes = [
                Change(streams[id], counter, base, tag, self._items[streams[id]]) for id, counter, base in logged
            ]
            self.versions = {change.stream: change.counter for change in changes}
        if changes or self._settings_changed:
            told: dict[str, Any] = {"settings_changed": self._settings_changed, "awaited": self.awaited}
            transaction.on_commit(lambda: signals.committed.send(None, changes=changes, **told))


@contextmanager
def writing(game_id: int) -> Iterator[Write]:
    """Writes to one game take turns, so there is no order of locks to get wrong and no race with a ban.

    Changes are held in memory until the block ends. To make several ledger calls one transaction, wrap them in
    `transaction.atomic`, not in this.
    """
    with transaction.atomic(), sql.overlapping():
        write = Write(game_id)
        yield write
        write.store()
    # Each refers back to the write, so without this a batch's objects would wait for the garbage collector.
    del write.players, write.entries
