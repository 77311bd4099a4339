"""What the worker does for the feed."""

from collections.abc import Callable

from django.conf import settings

from boards.events import dispatch, outbox
from boards.ledger import leaders
from boards.standings import catalog


def duties() -> list[tuple[Callable[[], bool | None], float]]:
    wanted: list[tuple[Callable[[], bool | None], float]] = [
        (notice_leaders, 1),
        (dispatch.send_webhooks, dispatch.IDLE_SECONDS),
        (outbox.thaw, 1),
        (outbox.prune, 3_600),
    ]
    if settings.KAFKA_BROKERS:
        from boards.events import kafka

        wanted.append((kafka.relay, 0.2))
    return wanted


def notice_leaders() -> None:
    leaders.notice(catalog.refresh().boards.values())
