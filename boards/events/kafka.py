"""Relays every game's feed to Kafka, at least once. Import it only where brokers are set: it needs the extra."""

import logging
from functools import cache

import msgspec
from confluent_kafka import KafkaError, KafkaException, Message, Producer
from django.conf import settings
from django.db.models import F
from django.db.models.functions import Coalesce
from prometheus_client import Gauge

from boards.events import runs
from boards.events.telling import Event, tell
from boards.models import GameCounter, sql
from boards.models.consumers import Relay

log = logging.getLogger(__name__)

BATCH = 5_000
PATIENCE_SECONDS = 10
LAG = Gauge("leaderboard_kafka_lag_events", "Events that Kafka lacks", multiprocess_mode="livemostrecent")
OPTIONS = {
    "client.id": "leaderboard",
    "compression.type": "lz4",
    # The Java client's choice of partition, so that this topic can be joined with the studio's own.
    "partitioner": "murmur2_random",
    # With these two, an outage of any length neither drops nor reorders what the producer holds.
    "enable.idempotence": True,
    "delivery.timeout.ms": 0,
}

encode = msgspec.json.Encoder().encode


def relay() -> bool:
    """Send a batch from each game that has one, and say whether there may be more."""
    with sql.exclusive("kafka") as mine:
        if not mine:
            return False
        sent = [_relay(game_id, position) for game_id, position in _behind().items()]
        return BATCH in sent


def _behind() -> dict[int, int]:
    counters = GameCounter.objects.annotate(position=Coalesce("game__relay__position", 0))
    found = list(counters.filter(events__gt=F("position")).values_list("game_id", "position", "events"))
    LAG.set(sum(head - position for _, position, head in found))
    return {game_id: position for game_id, position, _ in found}


def _relay(game_id: int, position: int) -> int:
    head = runs.head(game_id)
    events = tell(game_id, runs.after(runs.starting_at(game_id, position, BATCH), position, BATCH), live=True)
    try:
        _publish(events)
    except KafkaException:
        # After some errors a producer refuses everything, so the next try starts with a new one.
        _producer().purge()
        _producer.cache_clear()
        raise
    # With no events, those up to the head were pruned before Kafka was set up.
    Relay.objects.update_or_create(game_id=game_id, defaults={"position": events[-1].number if events else head})
    return len(events)


def _publish(events: list[Event]) -> None:
    """Returns only when the brokers have acknowledged them all."""
    producer, topic, errors = _producer(), settings.KAFKA_TOPIC, []

    def delivered(error: KafkaError | None, _: Message) -> None:
        if error:
            errors.append(error)

    for event in events:
        producer.produce(topic, encode(event), event.board or f"game:{event.game}", on_delivery=delivered)
    while waiting := producer.flush(PATIENCE_SECONDS):
        log.warning("Kafka has not yet acknowledged %s events; they and all later ones are kept until it does", waiting)
        _behind()
    if errors:
        raise KafkaException(errors[0])


@cache
def _producer() -> Producer:
    return Producer(OPTIONS | {"bootstrap.servers": settings.KAFKA_BROKERS, "logger": log} | settings.KAFKA_OPTIONS)
