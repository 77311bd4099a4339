"""Games and their API keys."""

import secrets

from django.db import IntegrityError, transaction
from django.utils import timezone

from boards.ledger.write import Actor, writing
from boards.models import ApiKey, Game, GameCounter, Stream
from boards.models.specs import SCOPES, key_digest
from boards.rules import limits, text
from boards.rules.errors import Conflict, Invalid, NotFound


def create_game(slug: str, actor: Actor, title: str = "", is_demo: bool = False) -> Game:
    text.slug("game", slug)
    title = text.line("title", title, limits.TITLE).strip() or slug
    try:
        with transaction.atomic():
            # bulk_create sends no model signal: the game has no lock row yet.
            [game] = Game.objects.bulk_create(
                [Game(slug=slug, title=title, is_demo=is_demo, directory=Stream.objects.create())]
            )
            GameCounter.objects.create(game=game)
            with writing(game.id) as write:
                write.items(write.game.directory)
                write.audit(actor, "game.created")
                write.settings_changed()
    except IntegrityError:
        raise Conflict(f"game: the slug '{slug}' is taken") from None
    return game


def create_key(game_id: int, scope: str, actor: Actor, label: str = "") -> str:
    """The key itself is returned this once; only its digest is stored."""
    if scope not in SCOPES:
        raise Invalid(f"scope must be one of {', '.join(SCOPES)}")
    key = f"lbk_{secrets.token_hex(24)}"
    row = ApiKey(
        game_id=game_id,
        label=text.line("label", label, limits.TITLE),
        scope=scope,
        digest=key_digest(key),
        hint=key[:10],
    )
    with writing(game_id) as write:
        ApiKey.objects.bulk_create([row])
        write.audit(actor, "key.created", detail=f"{row.hint}… ({scope})")
        write.settings_changed()
    return key


def revoke_key(game_id: int, key_id: int, actor: Actor) -> None:
    with writing(game_id) as write:
        found = ApiKey.objects.filter(game_id=game_id, id=key_id, revoked_at=None)
        if not (key := found.first()):
            raise NotFound("there is no such key")
        found.update(revoked_at=timezone.now())
        write.audit(actor, "key.revoked", detail=f"{key.hint}… ({key.scope})")
        write.settings_changed()
