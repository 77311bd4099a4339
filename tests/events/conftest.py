from contextlib import ExitStack, closing
from uuid import uuid4

import pytest

from boards.events import dispatch
from tests.events.endpoint import Endpoint


@pytest.fixture
def new_endpoint(monkeypatch, settings):
    settings.WEBHOOKS_ALLOW_PRIVATE = True
    monkeypatch.setattr(dispatch, "IDLE_SECONDS", 0.01)
    with ExitStack() as stack:
        yield lambda tls=None: stack.enter_context(closing(Endpoint(tls)))


@pytest.fixture
def endpoint(new_endpoint):
    return new_endpoint()


@pytest.fixture(scope="package")
def studio(site):
    """API clients for one game of the shared site, by scope."""
    slug = f"studio-{uuid4().hex[:8]}"
    with ExitStack() as stack:
        clients = {s: stack.enter_context(site.client(site.create_key(slug, s))) for s in ("read", "submit", "admin")}
        for client in clients.values():
            client.base_url = f"{site.url}/api/v1"
        yield clients
