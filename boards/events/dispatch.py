"""Gives each webhook that has something due a turn in a thread of its own, so that a dead one delays no other."""

import asyncio
import logging
from collections.abc import Sequence
from contextlib import suppress
from datetime import timedelta
from queue import Empty, SimpleQueue
from threading import Thread

from django.db.models import Exists, F, OuterRef, QuerySet
from django.utils import timezone

from boards.events import messages, outbox, sending
from boards.events.sending import Attempt, Message
from boards.models.consumers import Delivery, Webhook

log = logging.getLogger(__name__)

PER_TURN = 100
IDLE_SECONDS = 0.5
# Longer than any turn. If the worker dies, another takes over after it.
CLAIM = timedelta(seconds=sending.TURN_SECONDS + sending.ANSWER_SECONDS + 12)

# Turns come back here to be recorded, so that their threads need no connection to Postgres.
_ended: SimpleQueue[tuple[Webhook, Sequence[Delivery], list[Attempt]]] = SimpleQueue()


def send_webhooks() -> bool:
    outbox.fill()
    now = timezone.now()
    free = Webhook.objects.filter(paused="", claimed_until__lte=now, rests_until__lte=now)
    for id in free.filter(Exists(_due().filter(webhook=OuterRef("id")))).values_list("id", flat=True):
        if free.filter(id=id).update(claimed_until=timezone.now() + CLAIM):
            for webhook in Webhook.objects.filter(id=id):
                _begin(webhook)
    with suppress(Empty):
        outbox.record(*_ended.get(timeout=IDLE_SECONDS))
        while True:
            outbox.record(*_ended.get_nowait())
    return True


def _due() -> QuerySet[Delivery]:
    return Delivery.objects.filter(state=Delivery.State.PENDING, due_at__lte=timezone.now())


def _begin(webhook: Webhook) -> None:
    # A test goes first, since someone is waiting to see it.
    due = _due().filter(webhook=webhook).order_by(F("number").asc(nulls_first=True))
    deliveries, ready = list(due[:PER_TURN]), {}
    for delivery, composed in zip(deliveries, messages.compose(webhook, deliveries), strict=True):
        if isinstance(composed, Message):
            ready[delivery] = composed
        else:
            Delivery.objects.filter(id=delivery.id).update(state=composed.state, outcome=composed.outcome)
    Thread(target=_take_turn, args=(webhook, ready), name="webhook", daemon=True).start()


def _take_turn(webhook: Webhook, ready: dict[Delivery, Message]) -> None:
    try:
        attempts = asyncio.run(sending.send(webhook.url, webhook.secret, list(ready.values())))
    except Exception:
        log.exception("Sending to the webhook at %s failed", webhook)
        attempts = [Attempt("The worker failed; its log has the cause")][: len(ready)]
    _ended.put((webhook, list(ready), attempts))
