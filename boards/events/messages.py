"""What a webhook is sent for each of its deliveries, or why it is sent nothing."""

from collections.abc import Sequence
from typing import NamedTuple

from django.utils import timezone

from boards.events import discord, runs
from boards.events.sending import Message
from boards.events.telling import FINAL, FROZEN, Event, tell
from boards.models import sql
from boards.models.consumers import Delivery, Leader, Webhook
from boards.models.specs import BoardSpec, GameSpec
from boards.standings import catalog

# Kinds of delivery that are not events of the feed.
TEST, GAP = "webhook.test", "webhook.gap"


class Unsent(NamedTuple):
    state: Delivery.State
    outcome: str


WAITS = Unsent(Delivery.State.FROZEN, "Waits for the freeze to lift")
EXPIRED = Unsent(Delivery.State.FAILED, "The event is too old to be kept")


def compose(webhook: Webhook, deliveries: Sequence[Delivery]) -> list[Message | Unsent]:
    found = runs.holding(webhook.game_id, [delivery.number for delivery in deliveries if delivery.number])
    events = {event.id: event for event in tell(webhook.game_id, found)}
    players = {run.event_id(run.number): run.data.get("player_id") for run in found}
    game = catalog.refresh().games[webhook.game_id]
    composed: list[Message | Unsent] = []
    for delivery in deliveries:
        event, board = events.get(delivery.event_id), game.boards.get(delivery.board_id or 0)
        if delivery.type == TEST:
            body = _test(webhook, delivery, game)
        elif event is None:
            body = EXPIRED
        elif webhook.format == Webhook.Format.DISCORD:
            body = _for_discord(webhook, event, board, players[event.id])
        else:
            body = WAITS if event.data.get("withheld") == FROZEN else event
        composed.append(body if isinstance(body, Unsent) else Message(delivery.event_id, sql.json(body)))
    return composed


def _test(webhook: Webhook, delivery: Delivery, game: GameSpec) -> object:
    if webhook.format == Webhook.Format.DISCORD:
        return discord.test_message(game.title)
    return Event(delivery.event_id, 0, TEST, delivery.created_at, game.slug, None, {})


def _for_discord(webhook: Webhook, event: Event, board: BoardSpec | None, player_id: int | None) -> object:
    if board is None:
        return _skipped("The board is deleted")
    if board.rules.visibility != "public" and webhook.board_id is None:
        return _skipped("The board is not public")
    if board.frozen(timezone.now()) or "withheld" in event.data:
        return WAITS
    if event.type == FINAL:
        return discord.announcement(event, board) if event.data["top"] else _skipped("Nobody took part")
    if event.data["imported"]:
        return _skipped("The result was imported")
    period = board.periods.get(event.data["period"])
    if not (period and event.data["player"] and Leader.objects.filter(period_id=period.id, player_id=player_id)):
        return _skipped("The player no longer leads")
    return discord.announcement(event, board)


def _skipped(why: str) -> Unsent:
    return Unsent(Delivery.State.SKIPPED, why)
