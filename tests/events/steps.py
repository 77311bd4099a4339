"""What a reader of the feed and the worker would do, for tests that run them in their own process."""

from datetime import timedelta

import msgspec
from django.utils import timezone

from boards.events import dispatch, duties, feed, outbox, webhooks
from boards.models.consumers import Delivery, Webhook
from tests.core.driver import ADMIN
from tests.harness.site import wait_for

MINUTE, HOUR, DAY = timedelta(minutes=1), timedelta(hours=1), timedelta(days=1)


def page(game, cursor=None, limit=1000, live=False):
    return msgspec.json.decode(msgspec.json.encode(feed.read(game.id, cursor, limit, live)))


def events(game, prefix="", **options):
    return [event for event in page(game, **options)["events"] if event["type"].startswith(prefix)]


def data(game, prefix, **options):
    return [event["data"] for event in events(game, prefix, **options)]


def subscribe(game, endpoint, types=("result.accepted",), format="standard", board=None):
    return webhooks.create(game.id, ADMIN, endpoint.url, format, types, board and board.id)


def deliver():
    """Run the worker's duties until no webhook has anything more to do at this moment."""

    def idle():
        dispatch.send_webhooks()
        now, active = timezone.now(), Webhook.objects.filter(paused="")
        due = Delivery.objects.filter(state="pending", due_at__lte=now, webhook__in=active.filter(rests_until__lte=now))
        return not (due.exists() or Webhook.objects.filter(claimed_until__gt=now).exists())

    duties.notice_leaders()
    outbox.thaw()
    wait_for(idle, 60, "the webhooks to be idle")


def log(webhook):
    return list(webhook.deliveries.order_by("id").values_list("state", "outcome"))
