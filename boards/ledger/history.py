"""Reads and adds submissions."""

import re
from collections import defaultdict
from collections.abc import Sequence
from datetime import datetime
from typing import Any, Final

from msgspec import Struct

from boards.models import Submission, sql
from boards.rules.errors import NotFound
from boards.rules.selection import Stored

COLUMNS: Final = """
    number, nonce, score, tiebreakers, bonus, at, received_at, state, revision, place, replaced_at, only_period
"""
# Each ORDER BY is that of the index by player, which keeps the planner off the index by board.
OF_PLAYERS: Final = f"""
    SELECT x.id, s.* FROM unnest($2::int8[]) AS x(id), LATERAL (
        SELECT {COLUMNS} FROM boards_submission WHERE player_id = x.id AND board_id = $1 ORDER BY match, revision
    ) AS s
"""
OF_MATCHES: Final = f"""
    SELECT x.n, s.* FROM ROWS FROM (unnest($1::int8[]), unnest($2::int8[]), json_array_elements_text($3::json))
        WITH ORDINALITY AS x(board, player, match, n), LATERAL (
        SELECT {COLUMNS} FROM boards_submission WHERE player_id = x.player AND board_id = x.board AND match = x.match
        ORDER BY revision DESC LIMIT 1
    ) AS s
"""
INSERT: Final = """
    INSERT INTO boards_submission (board_id, player_id, number, nonce, score, at, received_at, match, tiebreakers,
        bonus, state, revision, place, metadata, reason, only_period, import_id, profile)
    SELECT board, player, number, nonce, score, coalesce(at, $2), coalesce(received_at, $2), match,
        coalesce(tiebreakers, '{}'), coalesce(bonus, 0), coalesce(state, 0), coalesce(revision, 0), place, metadata,
        reason, only_period, import_id, profile
    FROM json_to_recordset($1::json) AS x(board int8, player int8, number int8, nonce int, score int8, at timestamptz,
        received_at timestamptz, match text, tiebreakers int8[], bonus int8, state int2, revision int, place int8,
        metadata text, reason text, only_period text, import_id int8, profile jsonb)
"""
PUBLIC_ID = re.compile(r"([0-7][0-9a-f]{7})([0-9a-f]{10})")

# A board's id, a player's id and a match.
type MatchKey = tuple[int, int, str]


class NewRow(Struct, omit_defaults=True, gc=False):
    """A submission on its way to the table. Absent times are the time of the write."""

    board: int
    player: int
    number: int
    nonce: int
    score: int
    at: datetime | None = None
    received_at: datetime | None = None
    match: str | None = None
    tiebreakers: Sequence[int] | None = None
    bonus: int = 0
    state: int = 0
    revision: int = 0
    place: int | None = None
    metadata: str | None = None
    reason: str | None = None
    only_period: str | None = None
    import_id: int | None = None
    profile: Any = None


def of_players(board_id: int, player_ids: list[int]) -> defaultdict[int, list[Stored]]:
    found = defaultdict(list)
    for player_id, *row in sql.rows(OF_PLAYERS, board_id, sql.integers(player_ids)) if player_ids else ():
        found[player_id].append(Stored(*row))
    return found


def of_matches(wanted: list[MatchKey]) -> dict[MatchKey, Stored]:
    """The latest revision of each match that has one."""
    if not wanted:
        return {}
    boards, players, matches = map(list, zip(*wanted, strict=True))
    rows = sql.rows(OF_MATCHES, sql.integers(boards), sql.integers(players), sql.json(matches))
    return {wanted[n - 1]: Stored(*row) for n, *row in rows}


def insert(rows: list[NewRow], now: datetime) -> None:
    if rows:
        sql.send(INSERT, sql.json(rows), now)


def find(board_id: int, public_id: str) -> Submission:
    if parts := PUBLIC_ID.fullmatch(public_id):
        found = Submission.objects.filter(board_id=board_id, nonce=int(parts[1], 16), number=int(parts[2], 16))
        for submission in found:
            return submission
    raise NotFound("id: there is no such result on this board")
