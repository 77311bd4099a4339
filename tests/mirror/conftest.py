import pytest

from boards.mirror import connection


@pytest.fixture
def redis(servers):
    client = connection.client()
    client.flushall()
    return client


@pytest.fixture(params=[1, 3], ids=["whole", "sharded"])
def board(request, redis, game):
    """Six players, from p5 down to p0."""
    board = game.board(schedules=["all-time"], shards=request.param)
    board.post_all([board.result(f"p{number}", number, country="DE") for number in range(6)])
    return board
