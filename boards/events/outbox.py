"""Each webhook's queue of deliveries: filling it from the feed, and noting how attempts ended."""

import random
from collections.abc import Sequence
from datetime import timedelta
from http import HTTPStatus

from django.conf import settings
from django.db import transaction
from django.db.models import F
from django.utils import timezone

from boards.events import runs
from boards.events.messages import GAP, TEST
from boards.events.sending import Attempt
from boards.models.consumers import Delivery, Webhook
from boards.standings import catalog

State = Delivery.State

# Beyond this, events wait in the feed, where a dead endpoint's backlog costs nothing.
QUEUED = 1_000
SCANNED = 50_000
RETRY_SECONDS = (5, 30, 300, 1_800, 2 * 3_600, 5 * 3_600, 10 * 3_600, 14 * 3_600, 20 * 3_600, 24 * 3_600)
LONGEST_REST_SECONDS = 300
PAUSE_AFTER = timedelta(days=5)


def fill() -> None:
    behind = Webhook.objects.filter(paused="", position__lt=F("game__counter__events"))
    for id in behind.values_list("id", flat=True):
        with transaction.atomic():
            if webhook := Webhook.objects.select_for_update(skip_locked=True).filter(id=id).first():
                _fill(webhook)


def thaw() -> None:
    """Queue again what waited for a freeze that is now over."""
    now = timezone.now()
    frozen = [board.id for board in catalog.refresh().boards.values() if board.frozen(now)]
    Delivery.objects.filter(state=State.FROZEN).exclude(board_id__in=frozen).update(state=State.PENDING, outcome="")


def record(webhook: Webhook, deliveries: Sequence[Delivery], attempts: Sequence[Attempt]) -> None:
    """Note a turn's attempts, of which only the last can have failed, and free the webhook for its next turn."""
    now, tried = timezone.now(), deliveries[: len(attempts)]
    for delivery, attempt in zip(tried, attempts, strict=True):
        delivery.attempts += 1
        delivery.outcome, delivery.tried_at = attempt.outcome, now
        if attempt.succeeded:
            delivery.state = State.DELIVERED
            webhook.failures, webhook.failing_since = 0, None
        else:
            _fail(webhook, delivery, attempt)
    with transaction.atomic():
        row = Webhook.objects.filter(id=webhook.id)
        row.update(claimed_until=now, failures=webhook.failures, failing_since=webhook.failing_since)
        if attempts and not attempts[-1].succeeded:
            row.update(rests_until=webhook.rests_until)
            row.filter(paused="").update(paused=webhook.paused)
        Delivery.objects.bulk_update(tried, ["state", "attempts", "outcome", "tried_at", "due_at"])


def prune() -> None:
    """A delivery is kept as long as its event, from which it can be sent again."""
    old = Delivery.objects.filter(created_at__lt=timezone.now() - timedelta(days=settings.EVENT_DAYS))
    old.exclude(state=State.PENDING).delete()


def _fill(webhook: Webhook) -> None:
    room = QUEUED - webhook.deliveries.filter(state=State.PENDING).count()
    if room <= 0:
        return
    reached = min(runs.head(webhook.game_id), webhook.position + SCANNED)
    wanted = runs.between(webhook.game_id, webhook.position, reached, webhook.types, webhook.board_id, room)
    fresh = _gap(webhook, reached)
    for run in wanted:
        fresh += [
            Delivery(webhook=webhook, number=n, event_id=run.event_id(n), type=run.type, board_id=run.board_id)
            for n in range(run.number, run.last + 1)
        ]
        if len(fresh) >= room:
            reached = run.last
            break
    Delivery.objects.bulk_create(fresh)
    Webhook.objects.filter(id=webhook.id).update(position=reached)


def _gap(webhook: Webhook, reached: int) -> list[Delivery]:
    """A line for the log, if the feed was pruned past a webhook that was paused or far behind."""
    first = webhook.position + 1
    kept = next((run.number for run in runs.starting_at(webhook.game_id, first, 1)), reached + 1)
    if kept <= first:
        return []
    outcome = f"Events {first:,} to {min(kept - 1, reached):,} were pruned before they could be queued"
    return [Delivery(webhook=webhook, type=GAP, state=State.FAILED, outcome=outcome)]


def _fail(webhook: Webhook, delivery: Delivery, attempt: Attempt) -> None:
    now = timezone.now()
    if delivery.type == TEST or delivery.attempts > len(RETRY_SECONDS):
        delivery.state = State.FAILED
    else:
        delivery.due_at = now + timedelta(seconds=RETRY_SECONDS[delivery.attempts - 1] * random.uniform(1, 1.2))
    webhook.failures += 1
    webhook.failing_since = webhook.failing_since or now
    # The endpoint rests as a whole, so that one which is down is not tried with every new event.
    rest = min(2 ** min(webhook.failures - 1, 16), LONGEST_REST_SECONDS)
    webhook.rests_until = now + timedelta(seconds=max(rest, attempt.retry_after))
    if attempt.status == HTTPStatus.GONE:
        webhook.paused = "The endpoint answered 410 Gone."
    elif now - webhook.failing_since > PAUSE_AFTER:
        webhook.paused = f"Nothing could be delivered for {PAUSE_AFTER.days} days."
