"""Real servers, a real site and a real browser, each started when a test first asks for it."""

import pytest
from django.conf import settings

from leaderboard_site.datadir import DataDir
from leaderboard_site.servers.postgres import Postgres
from leaderboard_site.servers.private import PrivateServers
from leaderboard_site.servers.redis import Redis
from tests.harness.browser import chromium
from tests.harness.site import RunningSite

pytest_plugins = ["tests.fixtures"]


@pytest.fixture(scope="session")
def servers():
    """The Postgres and Redis that this process's settings name. Every test that uses the database gets them."""
    data = DataDir(settings.DATA_DIR)
    private = PrivateServers(data, [Postgres(data, durable=False), Redis(data)])
    with private.in_use():
        yield private


@pytest.fixture(scope="session")
def django_db_modify_db_settings(servers):
    """pytest-django asks for this before it makes the test database."""


@pytest.fixture(scope="session")
def django_db_keepdb():
    """The whole server is thrown away, so the database need not be dropped from under threads that still use it."""
    return True


@pytest.fixture(scope="session")
def site(tmp_path_factory):
    """A site with two web workers, shared by all tests: use games and boards of your own, and do not stop it."""
    with RunningSite(tmp_path_factory.mktemp("site")) as running:
        yield running


@pytest.fixture(scope="session")
def browser():
    with chromium() as running:
        yield running


@pytest.fixture
def page(browser):
    context = browser.new_context()
    context.set_default_timeout(15_000)
    yield context.new_page()
    context.close()
