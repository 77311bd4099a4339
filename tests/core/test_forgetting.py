"""Erasing a player, and pruning what has aged out."""

from datetime import timedelta

import pytest
from django.db import connection as postgres
from django.utils import timezone

from boards.ledger import purge
from boards.mirror import connection, keys
from boards.models import Event, Job, Player, StreamChange, Submission
from boards.models.consumers import Relay
from boards.standings import history
from tests.fixtures import NOON

HOUR, DAY = timedelta(hours=1), timedelta(days=1)
MARK = "zebulon"


def tables_holding(word):
    found = set()
    with postgres.cursor() as cursor:
        for table in postgres.introspection.table_names():
            cursor.execute(
                f'SELECT 1 FROM "{table}" t WHERE t::text ILIKE %s OR t::text LIKE %s',
                [f"%{word}%", f"%{word.encode().hex()}%"],
            )
            if cursor.fetchone():
                found.add(table.removeprefix("boards_"))
    return found


def redis_holds(word):
    redis = connection.client()
    readers = {b"hash": redis.hgetall, b"string": redis.get, b"zset": lambda key: redis.zrange(key, 0, -1)}
    return any(word in repr((key, readers[redis.type(key)](key))) for key in redis.keys(f"{keys.namespace()}:*"))


@pytest.mark.parametrize("by_orm", [False, True])
def test_an_erased_players_name_and_metadata_are_nowhere(game, clock, by_orm):
    board, frozen, deleted = game.board(schedules=["daily", "all-time"]), game.board(), game.board()
    for each in (board, frozen, deleted):
        each.post("p1", 1, name=f"{MARK} first", metadata={"note": MARK}, match="one")
    board.post("p1", 2, match="one", replace=True, metadata={MARK: 1})
    board.post("other", 1)
    clock.shift(DAY)
    frozen.contest(starts_at=-HOUR, ends_at=HOUR, freezes_at=timedelta())
    game.work()
    frozen.post("p1", 3, name=f"{MARK} waiting")
    game.put("p1", name=f"{MARK} renamed", avatar=f"https://example.com/{MARK}.png", friends=[MARK])
    deleted.delete()
    assert tables_holding(MARK) >= {"player", "submission", "nameword", "streamchange"}
    assert redis_holds(MARK)

    Player.objects.get(external_id="p1").delete() if by_orm else game.erase("p1")
    assert tables_holding(MARK) == set()
    assert not redis_holds(MARK)
    assert [row.name for row in board.rows("2026-06-03")] == ["Removed player", "other"]
    assert game.faults() == []


def test_an_erased_id_starts_afresh(game):
    board = game.board(keep="sum")
    board.post("ann", 5, match="one", name="Ann")
    game.erase("ann")
    assert not board.post("ann", 1, match="one").duplicate
    assert [(row.name, row.score) for row in board.rows()] == [("ann", "1")]


@pytest.mark.parametrize(("days", "kept"), [(None, 2), (2, 1)])
def test_old_metadata_is_dropped_if_asked(game, clock, settings, days, kept):
    settings.METADATA_DAYS = days
    board = game.board()
    board.post("ann", 1, metadata={"n": 1})
    clock.shift(3 * DAY)
    board.post("ann", 2, metadata={"n": 2}, at=NOON)
    purge.prune()
    assert [bytes(record.metadata) for record in history.page(board.spec).results] == [
        b'{"n":2}',
        b'{"n":1}' if kept == 2 else b"null",
    ]


def test_events_that_kafka_lacks_are_kept(game, settings):
    settings.KAFKA_BROKERS = "127.0.0.1:9092"
    board = game.board()
    board.post("ann", 1)
    board.post_all([board.result("bob", score) for score in (1, 2)])
    Event.objects.update(created_at=timezone.now() - (settings.EVENT_DAYS + 1) * DAY)
    Relay.objects.create(game_id=game.id, position=2)
    purge.prune()
    assert list(Event.objects.values_list("number", "count")) == [(2, 2)]


def test_only_old_events_changes_and_jobs_are_pruned(game, settings):
    board = game.board()
    board.post("ann", 1)
    board.change(shards=2)
    game.work()
    long_ago = timezone.now() - (settings.EVENT_DAYS + 8) * DAY
    for model, field in ((Event, "created_at"), (StreamChange, "created_at"), (Job, "finished_at")):
        assert model.objects.update(**{field: long_ago})
    board.post("bob", 2)
    purge.prune()
    assert [model.objects.count() for model in (Event, StreamChange, Job, Submission)] == [1, 3, 0, 2]
    assert game.faults() == []
