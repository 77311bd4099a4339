"""What a game's admins do with its webhooks."""

from collections.abc import Sequence
from contextlib import suppress
from ipaddress import ip_address

import httpx
from django.db.models import QuerySet
from django.utils import timezone

from boards.events import discord, guard, runs
from boards.events.messages import TEST
from boards.events.telling import TYPES
from boards.ledger.write import Actor, writing
from boards.models.base import random_tag
from boards.models.consumers import Delivery, Webhook
from boards.rules import limits, text
from boards.rules.errors import Conflict, Invalid, NotFound

PER_GAME = 20


def create(
    game_id: int, actor: Actor, url: str, format: str, types: Sequence[str] = (), board_id: int | None = None
) -> Webhook:
    """It gets the events from now on. Discord's types are fixed."""
    _check_url(url)
    chosen = discord.TYPES if format == Webhook.Format.DISCORD else [kind for kind in TYPES if kind in types]
    with writing(game_id) as write:
        board = write.board(board_id) if board_id else None
        if Webhook.objects.filter(game_id=game_id).count() >= PER_GAME:
            raise Conflict(f"a game has at most {PER_GAME} webhooks")
        webhook = Webhook.objects.create(
            game_id=game_id, board_id=board_id, url=url, format=format, types=chosen, position=runs.head(game_id)
        )
        write.audit(actor, "webhook.created", board, detail=str(webhook))
    return webhook


def find(game_id: int, id: int) -> Webhook:
    if webhook := Webhook.objects.filter(game_id=game_id, id=id).first():
        return webhook
    raise NotFound("this game has no such webhook")


def delete(webhook: Webhook, actor: Actor) -> None:
    # The log can be long, so most of it goes before the game is locked.
    webhook.deliveries.all().delete()
    with writing(webhook.game_id) as write:
        # Locked first, so that the worker cannot add a delivery between the two deletes of the cascade.
        for row in Webhook.objects.select_for_update().filter(id=webhook.id):
            row.delete()
        write.audit(actor, "webhook.deleted", detail=str(webhook))


def pause(webhook: Webhook, actor: Actor) -> None:
    with writing(webhook.game_id) as write:
        _row(webhook).update(paused=f"Paused by {actor.name}.")
        write.audit(actor, "webhook.paused", detail=str(webhook))


def resume(webhook: Webhook, actor: Actor) -> None:
    """It goes on from where it stopped."""
    with writing(webhook.game_id) as write:
        _row(webhook).update(paused="", failures=0, failing_since=None, rests_until=timezone.now())
        write.audit(actor, "webhook.resumed", detail=str(webhook))


def send_test(webhook: Webhook) -> None:
    _wake(webhook)
    Delivery.objects.create(webhook=webhook, event_id=f"test_{random_tag()}", type=TEST)


def resend(webhook: Webhook, delivery_id: int | None = None) -> int:
    """Queue one delivery again, or else all that have failed. Returns how many."""
    _wake(webhook)
    log = webhook.deliveries
    wanted = log.filter(id=delivery_id) if delivery_id else log.filter(state=Delivery.State.FAILED, type__in=TYPES)
    return wanted.update(state=Delivery.State.PENDING, due_at=timezone.now())


def _row(webhook: Webhook) -> QuerySet[Webhook]:
    return Webhook.objects.filter(id=webhook.id)


def _wake(webhook: Webhook) -> None:
    if not _row(webhook).filter(paused="").update(rests_until=timezone.now()):
        raise Conflict("the webhook is paused; resume it first")


def _check_url(url: str) -> None:
    text.line("url", url, limits.URL)
    wrong = Invalid("url must be an http or https address with no user name, such as https://example.com/hooks")
    try:
        parts = httpx.URL(url)
        host = parts.host
    except httpx.InvalidURL, ValueError:
        raise wrong from None
    if parts.scheme not in ("http", "https") or not host or parts.userinfo or not 0 < (parts.port or 1) < 2**16:
        raise wrong
    # Only a courtesy, as a name can point anywhere later. The guard that counts is at connection time.
    with suppress(ValueError):
        guard.check(ip_address(host))
