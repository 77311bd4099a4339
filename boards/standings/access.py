"""Who is asking, and which boards they may see."""

from msgspec import Struct

from boards.models.specs import SCOPES, BoardSpec, GameSpec, KeySpec, key_digest
from boards.rules.errors import Forbidden, NotFound, Unauthorized
from boards.standings import catalog, tokens
from boards.standings.catalog import Catalog
from boards.standings.tokens import Claims


class Viewer(Struct, frozen=True, gc=False):
    """The holder of a key or a player token, or nobody in particular. Either counts only in its own game."""

    catalog: Catalog
    game_id: int | None = None
    scope: str | None = None
    key: KeySpec | None = None
    token: Claims | None = None

    @property
    def game(self) -> GameSpec:
        if self.game_id is None:
            raise Unauthorized("send a key in the header 'Authorization: Bearer KEY'")
        return self.catalog.games[self.game_id]

    def can(self, scope: str, game_id: int) -> bool:
        return self.game_id == game_id and self.scope in SCOPES[SCOPES.index(scope) :]

    def require(self, scope: str) -> None:
        if not self.can(scope, self.game.id):
            raise Forbidden(f"this needs a key with the {scope} scope")

    def player_in(self, game_id: int) -> str | None:
        return self.token.player if self.token and self.game_id == game_id else None


async def identify(credential: str | None = None) -> Viewer:
    """`credential` is an API key or a player token."""
    known = await catalog.current()
    if not credential:
        return Viewer(known)
    if credential.startswith(tokens.PREFIX):
        claims = await tokens.check(known, credential)
        return Viewer(known, claims.game_id, token=claims)
    if (key := known.keys.get(key_digest(credential))) is None:
        raise Unauthorized("the key is not valid, or has been revoked")
    catalog.used_keys.add(key.id)
    return Viewer(known, key.game_id, key.scope, key)


def bearer(header: str | None) -> str | None:
    """The credential in an Authorization header."""
    if header is None:
        return None
    scheme, _, credential = header.partition(" ")
    if scheme.lower() != "bearer" or not credential.strip():
        raise Unauthorized("the Authorization header must be 'Bearer KEY'")
    return credential.strip()


def organiser(game_id: int) -> Viewer:
    """For the console and commands, which have checked who is asking. Synchronous."""
    return Viewer(catalog.refresh(), game_id, "admin")


def find_board(viewer: Viewer, slug: str, scope: str | None = None) -> BoardSpec:
    """A board that the viewer may read or, with `scope`, one of their own game's that they may act on."""
    if scope:
        viewer.require(scope)
    board = viewer.catalog.boards.get(slug)
    if board is None or (board.game_id != viewer.game_id and (scope or board.rules.visibility == "private")):
        raise NotFound("board: there is no such board")
    return board
