"""Lost keys and half-run scripts, while the version still matches."""

import pytest
from redis import Redis
from redis.crc import key_slot

from boards.mirror import connection, keys, repair
from boards.mirror.catch_up import statuses
from boards.mirror.scripts import APPLY, Call
from boards.rules.errors import Unavailable
from boards.worker import mirrors
from tests.harness.site import wait_for
from tests.mirror.probes import is_whole, players, stream_of
from tests.site.scores import Scores

# With the head, these are all the kinds of key that a ranking has.
ENDINGS = ["", ":buckets", ":z", ":zcountry:DE", ":h0"]


@pytest.fixture(params=[None, *ENDINGS])
def lost_key(request, board, redis):
    head = keys.heads(stream_of(board))[0]
    assert redis.delete(head if request.param is None else f"{head}:{redis.get(head).decode()}{request.param}")


def test_a_read_notices_a_lost_key(board, lost_key):
    assert [board.standing(f"p{n}", segment="country:DE").me.rank for n in range(6)] == [6, 5, 4, 3, 2, 1]
    assert len(players(board)) == 6


def test_a_write_notices_a_lost_key(board, lost_key):
    receipts = board.post_all([board.result(f"p{number}", 20 - number) for number in range(6)])
    assert [receipt.standings[0].rank for receipt in receipts] == [1, 2, 3, 4, 5, 6]
    assert not board.game.faults()


def test_the_worker_notices_a_lost_key_that_nobody_touches(board, lost_key):
    mirrors.sweep_small()
    mirrors.check_versions()
    assert not board.game.faults()


def test_a_lost_profile_is_not_shown_as_a_removed_player(board, redis):
    assert redis.delete(*redis.keys(f"{keys.heads(board.game.spec.directory)[0]}:*:h0"))
    assert players(board) == ["p5", "p4", "p3", "p2", "p1", "p0"]


def test_a_script_that_fails_halfway_leaves_nothing_readable(board, monkeypatch):
    stream = stream_of(board)
    head, [status] = keys.heads(stream)[0], statuses(keys.heads(stream)[:1])
    # The first item removes an entry. The second has no value, which Redis refuses.
    items = [b"h0", b"1", b"", b"h0", b"2"]
    with pytest.raises(Unavailable):
        connection.run([Call(APPLY, head, ["", status.version, "99.next", 1, *items])])
    assert not is_whole(stream)
    with monkeypatch.context() as big, pytest.raises(Unavailable, match="being rebuilt"):
        big.setattr(repair, "QUICK", 0)
        board.standing("p0")
    assert len(players(board)) == 6


def test_all_keys_of_a_shard_share_a_cluster_slot(board, redis):
    for head in keys.heads(stream_of(board)):
        found = redis.keys(f"{head}*")
        assert len(found) > len(ENDINGS) and {key_slot(key) for key in found} == {key_slot(head.encode())}


def test_a_running_site_refills_a_flushed_redis_unasked(site):
    scores = Scores(site, "flushed")
    scores.post("ada", 2).raise_for_status()
    with Redis.from_url(site.redis_url) as redis:
        rankings = len(redis.keys("*:z"))
        redis.flushall()
        wait_for(lambda: len(redis.keys("*:z")) >= rankings > 0)
    assert scores.post("grace", 1).json()["standings"][0]["rank"] == 2
    scores.wait_for(["ada", "grace"])
