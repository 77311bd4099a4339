"""Signed tokens that stand for one player. Raising the player's epoch revokes all of theirs."""

import time
from typing import Literal, NamedTuple

from django.core import signing

from boards.mirror.directory import Directory
from boards.models.specs import GameSpec
from boards.rules.errors import Unauthorized
from boards.rules.profiles import Profile
from boards.standings.catalog import Catalog

PREFIX = "lbp_"
LINK_SECONDS = 600
SESSION_SECONDS = 30 * 86_400

# Only a link can be swapped for a session, so a session cannot renew itself.
type Kind = Literal["link", "session"]


class Claims(NamedTuple):
    game_id: int
    number: int
    player: str
    epoch: int
    kind: Kind
    expires: int


def issue(game: GameSpec, number: int, profile: Profile, kind: Kind, seconds: int) -> str:
    return _sign(Claims(game.id, number, profile.id, profile.token_epoch, kind, int(time.time()) + seconds))


def session_for(link: Claims) -> str:
    if link.kind != "link":
        raise Unauthorized("this token is not a player link; ask the game for a new link")
    return _sign(link._replace(kind="session", expires=int(time.time()) + SESSION_SECONDS))


async def check(catalog: Catalog, token: str) -> Claims:
    try:
        claims = Claims(*_signer().unsign_object(token.removeprefix(PREFIX)))
    except signing.BadSignature:
        raise Unauthorized("the player token is not valid") from None
    if claims.expires <= time.time():
        raise Unauthorized("the player token has expired; ask the game for a new one")
    game = catalog.games.get(claims.game_id)
    [profile] = await Directory(game.directory).profiles([claims.number]) if game else [None]
    if not profile or profile.banned or (profile.id, profile.token_epoch) != (claims.player, claims.epoch):
        raise Unauthorized("the player token has been revoked")
    return claims


def _sign(claims: Claims) -> str:
    return PREFIX + _signer().sign_object(claims)


def _signer() -> signing.Signer:
    return signing.Signer(salt="player token", sep=".")
