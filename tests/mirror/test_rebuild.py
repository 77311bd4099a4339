"""What may happen while a rebuild runs, and what it leaves behind."""

from unittest.mock import Mock

import pytest
from django.db import connection as database

from boards.mirror import chunks, cleanup, generations, keys, repair
from boards.mirror.scripts import Damaged
from boards.models import Stream
from boards.worker import mirrors
from tests.mirror import probes
from tests.mirror.probes import elsewhere, is_whole, lost_by_postgres, players, snapshot, stream_of

EVERYONE = ["p5", "p4", "p3", "p2", "p1", "p0"]


class Killed(BaseException):
    pass


@pytest.fixture(autouse=True)
def small_chunks(monkeypatch):
    monkeypatch.setattr(chunks, "CHUNK", 2)


def stored_generations(redis, stream):
    return {keys.owner(key.decode())[2] for key in redis.keys(f"*:{stream.token}:*")} - {""}


def after_each_catch_up(monkeypatch, action):
    """That is, just before each try to switch."""
    catch_up = generations.catch_up
    monkeypatch.setattr(generations, "catch_up", lambda *args: (catch_up(*args), action()))


def kill_a_rebuild(stream, monkeypatch):
    def die(rows):
        # A killed process cleans nothing up.
        dead.setattr(cleanup, "drop_generation", Mock(side_effect=Killed))
        raise Killed

    with monkeypatch.context() as dead, pytest.raises(Killed):
        repair.heal(stream, True, die)


def test_readers_and_writers_go_on_meanwhile(board, redis):
    stream, scores = stream_of(board), iter(range(10, 99))

    def play(rows):
        score = next(scores)
        assert board.post(f"p{score * 5 % 6}", score).standings[0].rank == 1
        assert len(players(board)) == 6

    before = probes.generations(stream)
    assert repair.heal(stream, True, play)
    assert not board.game.faults()
    assert stored_generations(redis, stream) == set(probes.generations(stream)) != set(before)


def test_a_flush_meanwhile_never_leaves_half_a_board(board, redis):
    stream, filled = stream_of(board), iter(range(9))
    with pytest.raises(Damaged):
        repair.heal(stream, True, lambda rows: next(filled) == 1 and redis.flushall())
    assert not is_whole(stream)
    assert players(board) == EVERYONE


def test_a_failover_just_before_the_switch_never_leaves_half_a_board(board, redis, monkeypatch):
    stream, halfway = stream_of(board), []
    redis.flushall()
    with monkeypatch.context() as failing, pytest.raises(Damaged):
        after_each_catch_up(failing, lambda: halfway[1]())
        repair.heal(stream, True, lambda rows: halfway.append(snapshot()))
    assert players(board) == EVERYONE


def test_a_write_just_before_every_switch_is_kept_and_the_rebuild_still_ends(board, monkeypatch):
    stream, scores = stream_of(board), [10]

    def write():
        if not database.in_atomic_block:
            scores.append(scores[-1] + 1)
            board.post("p0", scores[-1])

    before = probes.generations(stream)
    after_each_catch_up(monkeypatch, write)
    assert repair.heal(stream, True)
    assert board.table()[0] == (1, "p0", scores[-1])
    assert len(scores) > 1 and not set(before) & set(probes.generations(stream))


def test_it_replaces_a_generation_that_is_ahead_of_postgres(board):
    with lost_by_postgres():
        board.post("p0", 50)
    assert repair.heal(stream_of(board), True)
    assert players(board) == EVERYONE


def test_a_damaged_generation_is_freed_first(board, redis):
    stream, seen = stream_of(board), set()
    before = probes.generations(stream)
    for head, generation in zip(keys.heads(stream), before, strict=True):
        repair.condemn(Damaged(head, generation))
    repair.heal(stream, progress=lambda rows: seen.update(stored_generations(redis, stream)))
    assert seen and not seen & set(before)


@pytest.mark.parametrize("clean", [lambda stream: repair.heal(stream, True), lambda _: mirrors.drop_orphans()])
def test_what_a_killed_rebuild_left_is_removed(board, redis, monkeypatch, clean):
    stream = stream_of(board)
    kill_a_rebuild(stream, monkeypatch)
    assert stored_generations(redis, stream) > set(probes.generations(stream))
    clean(stream)
    assert stored_generations(redis, stream) == set(probes.generations(stream))
    assert not board.game.faults()


def test_the_keys_of_a_deleted_board_are_removed_and_no_others(board, redis):
    stream = stream_of(board)
    redis.set("lb:another-site:{1}:token:0", "theirs")
    board.delete()
    assert not Stream.objects.filter(id=stream.id).exists()
    others = {key for key in redis.scan_iter() if stream.token.encode() not in key}
    assert set(redis.keys()) > others
    mirrors.drop_orphans()
    assert set(redis.keys()) == others


def test_cleaning_up_spares_a_rebuild_under_way(board, monkeypatch):
    def clean_up(rows):
        board.post("p0", 9)
        for duty in (mirrors.drop_orphans, cleanup.prune_log):
            elsewhere(duty).result()

    monkeypatch.setattr(cleanup, "LOG_SECONDS", 0)
    assert repair.heal(stream_of(board), True, clean_up)
    assert not board.game.faults()
