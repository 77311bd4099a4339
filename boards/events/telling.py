"""Turns stored runs into the events that every consumer gets, with what a freeze hides withheld.

Stored events name players and results only by number. They are looked up here, so erasing a player also erases them
from the feed.
"""

from collections.abc import Sequence
from datetime import datetime
from typing import Any, Final

from django.conf import settings
from msgspec import Raw, Struct

from boards.events.runs import Run
from boards.ledger import history, leaders
from boards.models import people, sql
from boards.models.results import public_id
from boards.models.specs import BoardSpec
from boards.rules.profiles import Profile
from boards.rules.selection import HELD, Stored
from boards.standings import catalog
from boards.standings.history import STATES
from boards.standings.rows import REMOVED

FINAL = "period.final"
TYPES = {
    "result.accepted": "A result counts",
    "result.held": "A result is held for review",
    "result.voided": "A result is voided",
    leaders.CHANGED: "A period has a new leader",
    "period.started": "A period starts",
    "period.ended": "A period ends",
    "period.waiting": "A period waits for held results",
    FINAL: "A period's standings are final",
    "player.banned": "A player is banned",
    "player.unbanned": "A ban is lifted",
    "player.erased": "A player is erased",
}
# The values of `data.withheld`.
FROZEN, DELETED = "freeze", "deleted"

RESULTS: Final = f"""
    SELECT x.board, (SELECT external_id FROM boards_player WHERE id = s.player_id), s.*
    FROM unnest($1::int8[], $2::int8[], $3::int8[]) AS x(board, first, count), LATERAL (
        SELECT player_id, match, metadata, reason, import_id IS NOT NULL, {history.COLUMNS} FROM boards_submission
        WHERE board_id = x.board AND number >= x.first AND number < x.first + x.count OFFSET 0
    ) AS s
"""
PLAYERS: Final = f"SELECT {people.COLUMNS} FROM boards_player WHERE id = ANY($1::int8[])"

type Data = dict[str, Any]


class Event(Struct, gc=False):
    """`number` counts a game's events from 1. `board` is null for an event about a player, or a deleted board.

    What is in `data` depends on `type`. With `data.withheld`, most of it is missing: a `freeze` hides it, or its
    subject has been `deleted`.
    """

    id: str
    number: int
    type: str
    timestamp: datetime
    game: str
    board: str | None
    data: dict[str, Any]


def tell(game_id: int, runs: Sequence[Run], live: bool = False) -> list[Event]:
    """With `live`, nothing is withheld for a freeze."""
    # Loaded after the runs were, so it knows of every board and freeze that they do.
    game = catalog.refresh().games[game_id]
    results = _results([run for run in runs if run.type.startswith("result.") and run.board_id in game.boards])
    players = _players(runs)
    events = []
    for run in runs:
        board = game.boards.get(run.board_id or 0)
        cutoff = board.freezes_at if board and not live else None
        for offset in range(run.count):
            if run.type.startswith("result."):
                row = results.get((run.board_id, run.data["first"] + offset))
                data = _result(board, row, cutoff) if board and row else {"id": None, "withheld": DELETED}
            elif run.board_id is None:
                data = _about_player(run.data, players)
            else:
                data = _about_period(board, run, players, cutoff) if board else {"withheld": DELETED}
            number, slug = run.number + offset, board.slug if board else None
            events.append(Event(run.event_id(number), number, run.type, run.created_at, game.slug, slug, data))
    return events


def _results(runs: list[Run]) -> dict[tuple[int | None, int], Any]:
    columns = [run.board_id or 0 for run in runs], [run.data["first"] for run in runs], [run.count for run in runs]
    return {(row[0], row[7]): row for row in sql.rows(RESULTS, *map(sql.integers, columns))} if runs else {}


def _players(runs: Sequence[Run]) -> dict[int, Profile]:
    parts = [part for run in runs for part in (run.data, *run.data.get("top", ()))]
    ids = {id for part in parts for id in (part.get("player_id"), part.get("previous_id")) if id}
    found = map(people.person, sql.rows(PLAYERS, sql.integers(list(ids))) if ids else ())
    return {person.id: person.profile for person in found}


def _result(board: BoardSpec, row: Any, cutoff: datetime | None) -> Data:
    _, player, _, match, metadata, reason, imported = row[:7]
    stored, (first, *others) = Stored(*row[7:]), board.rules.columns
    id = public_id(stored.number, stored.nonce)
    if stored.hidden_by(cutoff):
        return {"id": id, "withheld": FROZEN}
    return {
        "id": id,
        "player": player,
        "score": first.text(stored.score),
        "tiebreakers": [column.text(value) for column, value in zip(others, stored.tiebreakers, strict=True)],
        "bonus": first.text(stored.bonus),
        "match": match,
        "revision": stored.revision,
        "at": stored.at,
        "state": STATES[stored.state],
        "held": reason if stored.state == HELD else None,
        "imported": imported,
        "metadata": Raw(metadata) if metadata else None,
    }


def _about_player(stored: Data, players: dict[int, Profile]) -> Data:
    if "player" in stored:
        return stored
    profile = players.get(stored["player_id"])
    return {"player": profile.id} if profile else {"withheld": DELETED}


def _about_period(board: BoardSpec, run: Run, players: dict[int, Profile], cutoff: datetime | None) -> Data:
    stored, key = run.data, run.data["period"]
    page = f"{settings.PUBLIC_URL}/b/{board.slug}/?period={key}"
    if run.type == FINAL:
        return {
            "period": key,
            "revision": stored["revision"],
            "top": [{"rank": row["rank"]} | _standing(board, row, players) for row in stored["top"]],
            "standings_url": f"{settings.PUBLIC_URL}/api/v1/boards/{board.slug}/top?period={key}",
            "page_url": page,
        }
    if run.type != leaders.CHANGED:
        return stored
    # No leader is announced during a freeze, but a freeze can be dated back.
    if cutoff and any(datetime.fromisoformat(stored[name]) >= cutoff for name in ("noticed_at", "reached_at")):
        return {"period": key, "withheld": FROZEN}
    previous = players.get(stored["previous_id"])
    return {
        "period": key,
        **_standing(board, stored, players),
        "reached_at": stored["reached_at"],
        "previous": previous.id if previous and not previous.banned else None,
        "imported": stored["imported"],
        "page_url": page,
    }


def _standing(board: BoardSpec, stored: Data, players: dict[int, Profile]) -> Data:
    profile, column = players.get(stored["player_id"]), board.rules.columns[0]
    player, look = (profile.id, profile.look_on(board.id)) if profile and not profile.banned else (None, REMOVED)
    score, *tiebreakers = stored["values"]
    return {
        "player": player,
        "name": look.name or player,
        "score": score,
        "tiebreakers": tiebreakers,
        "display": column.display(column.parse(score)),
    }
