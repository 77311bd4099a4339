"""Against librdkafka's mock cluster, which speaks Kafka's protocol on loopback."""

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from confluent_kafka import KafkaException
from django.db import connection
from django.utils import timezone

from boards.events import kafka
from boards.ledger import purge
from boards.models import Event
from boards.models.consumers import Relay
from tests.core.driver import Game
from tests.events.broker import Broker
from tests.events.steps import DAY, HOUR, MINUTE, events
from tests.harness.site import ROOT, clean_environment, wait_for


@pytest.fixture
def broker(settings):
    with Broker() as running:
        settings.KAFKA_BROKERS = running.address
        yield running
        kafka._producer.cache_clear()


def relay_all():
    with connection.temporary_connection():
        while kafka.relay():
            pass


def relayed(broker):
    return sorted((event for _, _, event in broker.read()[1]), key=lambda event: event["number"])


def test_every_game_is_relayed_whole_keyed_by_board_and_in_order(game, broker, monkeypatch):
    monkeypatch.setattr(kafka, "BATCH", 7)
    rival = Game()
    boards = [game.board(), game.board(), rival.board()]
    boards[0].contest(starts_at=-HOUR, ends_at=HOUR, freezes_at=-MINUTE)
    for board in boards * 2:
        board.post_all([board.result(f"p{n}", n, metadata={"n": n}) for n in range(10)])
    game.put("p0", banned=True)
    relay_all()
    relay_all()
    total, messages = broker.read()
    everything = events(game, live=True) + events(rival, live=True)
    assert total == len(everything) == 61
    for board in boards:
        assert len({partition for key, partition, _ in messages if key == board.slug}) == 1
        assert [e for key, _, e in messages if key == board.slug] == [e for e in everything if e["board"] == board.slug]
    assert [event["type"] for key, _, event in messages if key == f"game:{game.slug}"] == ["player.banned"]


def test_an_outage_holds_up_no_write_and_loses_no_event(game, broker, monkeypatch, caplog):
    monkeypatch.setattr(kafka, "PATIENCE_SECONDS", 0.2)
    board = game.board()
    board.post("before", 1)
    relay_all()
    caplog.clear()
    with ThreadPoolExecutor(1) as worker:
        with broker.stopped():
            board.post("during", 2)
            stuck = worker.submit(relay_all)
            wait_for(lambda: "not yet acknowledged" in caplog.text)
            board.post("later", 3)
            assert not kafka.relay(), "a second worker leaves it to the first"
            assert not stuck.done() and Relay.objects.get().position == 1
        stuck.result(60)
    relay_all()
    assert [event["data"]["player"] for event in relayed(broker)] == ["before", "during", "later"]


def test_an_outage_longer_than_the_feed_is_kept_loses_no_event(game, broker):
    board = game.board()
    board.post("relayed", 1)
    relay_all()
    board.post("waiting", 2)
    Event.objects.update(created_at=timezone.now() - 90 * DAY)
    purge.prune()
    assert Event.objects.count() == 1
    relay_all()
    assert [event["data"]["player"] for event in relayed(broker)] == ["relayed", "waiting"]


def test_a_batch_that_fails_is_sent_again(game, broker, settings):
    game.board().post("ada", 1)
    settings.KAFKA_OPTIONS = {"delivery.timeout.ms": "200"}
    with broker.stopped(), pytest.raises(KafkaException, match="timed out"):
        kafka.relay()
    settings.KAFKA_OPTIONS = {}
    relay_all()
    assert relayed(broker) == events(game)


def test_without_brokers_nothing_imports_the_extra(tmp_path):
    code = (
        "import sys, leaderboard_site.urls; from boards.worker.duties import duties; duties();"
        "print('confluent_kafka' in sys.modules)"
    )
    env = clean_environment() | {"LEADERBOARD_DATA_DIR": str(tmp_path)}
    script = f"import django; django.setup(); {code}"
    env["DJANGO_SETTINGS_MODULE"] = "leaderboard_site.settings"
    assert subprocess.check_output([sys.executable, "-c", script], cwd=ROOT, env=env, text=True) == "False\n"
