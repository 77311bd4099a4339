import pytest

from boards.ledger import jobs
from boards.mirror import connection
from tests.harness.cluster import Cluster


@pytest.fixture(scope="package")
def cluster(tmp_path_factory):
    with Cluster(tmp_path_factory.mktemp("cluster")) as running:
        yield running


@pytest.fixture(params=["one node", "cluster"])
def any_redis(request, settings, servers):
    """Runs a test on each kind of Redis. List it before `game`."""
    if request.param == "cluster":
        settings.REDIS_URL, settings.REDIS_CLUSTER = request.getfixturevalue("cluster").url, True
    forget_clients()
    yield
    forget_clients()


def forget_clients():
    connection.client.cache_clear()
    connection._async_clients.clear()


@pytest.fixture
def big(monkeypatch):
    """Boards behave as if they were too big for a request to refold, and jobs take two results a step."""
    monkeypatch.setattr(jobs, "hurry", lambda board_id: None)
    monkeypatch.setattr("boards.ledger.refold.CHUNK", 2)
    monkeypatch.setattr("boards.ledger.purge.CHUNK", 2)
