"""Players and their tokens."""

from datetime import datetime, timedelta
from typing import Annotated

from django.conf import settings
from django.utils import timezone
from msgspec import Meta, Raw, Struct

from boards.api.batches import Failure, answer_each
from boards.api.routing import actor, route
from boards.api.scores import Why
from boards.ledger import players
from boards.ledger.players import PlayerFields
from boards.ledger.write import Actor
from boards.models import sql
from boards.models.people import Person
from boards.models.players import NUMBER_MASK
from boards.rules import limits
from boards.rules.errors import Refusal
from boards.standings import tokens
from boards.standings.access import Viewer, find_board


class NamedPlayer(PlayerFields, kw_only=True):
    player: str


class PlayerBatch(Struct, forbid_unknown_fields=True):
    players: Annotated[list[NamedPlayer], Meta(max_length=limits.BATCH)]


class RawBatch(Struct, forbid_unknown_fields=True):
    players: list[Raw]


class Player(Struct):
    player: str
    name: str | None
    country: str | None
    avatar: str | None
    attributes: dict[str, str]
    banned: bool
    name_locked: bool


class Players(Struct):
    results: list[Player | Failure]


class TokenRequest(Struct, forbid_unknown_fields=True):
    player: str
    board: Annotated[str, Meta(description="The board that `url` opens.")] | None = None
    expires_in: Annotated[int, Meta(ge=1, le=tokens.SESSION_SECONDS, description="Seconds.")] = 3600


class Token(Struct):
    """`token` is a bearer for a game client. `url` signs a browser in, and works for ten minutes at most."""

    token: str
    expires_at: datetime
    url: str | None


def shown(person: Person) -> Player:
    profile, look = person.profile, person.profile.look
    details = look.name or None, look.country or None, look.avatar or None, look.attributes
    return Player(profile.id, *details, profile.banned, person.name_locked)


def moderator(viewer: Viewer, reason: str = "") -> Actor | None:
    return actor(viewer, reason) if viewer.scope == "admin" else None


@route("POST", "/players/batch", "submit", reply=Players, body=PlayerBatch)
async def put_players(viewer: Viewer, body: RawBatch) -> Players:
    """Create or change up to 1,000 players."""

    async def store(good: list[NamedPlayer]) -> list[Player | Refusal]:
        changes = [(fields.player, fields) for fields in good]
        answers = await sql.in_thread(players.put_players, viewer.game.id, changes, moderator(viewer))
        return [shown(answer) if isinstance(answer, Person) else answer for answer in answers]

    return Players(await answer_each("players", NamedPlayer, body.players, store))


@route("PUT", "/players/{player}", "submit", reply=Player)
async def put_player(viewer: Viewer, player: str, body: PlayerFields, query: Why) -> Player:
    """Create or change a player.

    `friends` is one-way, replaces the list and may name unknown ids. `banned` and `name_locked` need an admin key.
    """
    return shown(await sql.in_thread(players.put_player, viewer.game.id, player, body, moderator(viewer, query.reason)))


@route("DELETE", "/players/{player}", "admin")
async def erase_player(viewer: Viewer, player: str, query: Why) -> None:
    """Erase a player with all their results.

    Final standings keep the place, as "Removed player".
    """
    await sql.in_thread(players.erase, viewer.game.id, player, actor(viewer, query.reason))


@route("POST", "/player-tokens", "submit", reply=Token)
async def create_token(viewer: Viewer, body: TokenRequest) -> Token:
    """Get a token and a sign-in link for a player.

    They open the player's friends board and the game's private boards. An unknown player is created.
    """
    board = find_board(viewer, body.board, "submit") if body.board else None
    person = await sql.in_thread(players.put_player, viewer.game.id, body.player, PlayerFields(), None)
    holder = viewer.game, person.id & NUMBER_MASK, person.profile
    link = tokens.issue(*holder, "link", min(body.expires_in, tokens.LINK_SECONDS))
    return Token(
        tokens.issue(*holder, "session", body.expires_in),
        timezone.now().replace(microsecond=0) + timedelta(seconds=body.expires_in),
        f"{settings.PUBLIC_URL}/b/{board.slug}/?token={link}" if board else None,
    )


@route("DELETE", "/player-tokens/{player}", "submit")
async def revoke_tokens(viewer: Viewer, player: str) -> None:
    """Revoke all of a player's tokens, links and cookies."""
    await sql.in_thread(players.revoke_tokens, viewer.game.id, player)
