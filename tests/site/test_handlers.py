"""The lean handler behaves as Django's own does."""

import asyncio

import httpx
import pytest

from boards.rules.limits import BODY_BYTES
from leaderboard_site.serving import console, lean
from tests.site import views


@pytest.fixture(autouse=True)
def small_site(settings, transactional_db):
    settings.ROOT_URLCONF = views.__name__
    views.release.clear()


def client(handler, base="http://localhost"):
    return httpx.AsyncClient(transport=httpx.ASGITransport(handler), base_url=base)


def ask(path, method="GET", base="http://localhost", **options):
    handler = console.ConsoleHandler() if path.startswith("/manage/") else lean.LeanHandler()
    return asyncio.run(client(handler, base).request(method, path, **options))


def ask_both(path, *args, **options):
    return ask(path, *args, **options), ask(f"/manage{path}", *args, **options)


def headers(response):
    return {name: value for name, value in response.headers.items() if name != "content-length"}


@pytest.mark.parametrize("scheme", ["http", "https"])
@pytest.mark.parametrize("path", ["/plain", "/framed", "/cookie", "/missing", "/unknown", "/broken", "/silent"])
def test_both_give_the_same_answer(settings, scheme, path):
    settings.SECURE_HSTS_SECONDS = 60
    ours, stock = ask_both(path, base=f"{scheme}://localhost")
    assert (ours.status_code, ours.text, headers(ours)) == (stock.status_code, stock.text, headers(stock))
    assert ("strict-transport-security" in ours.headers) == (scheme == "https")


def test_the_default_headers_are_strict():
    sent = ask("/plain").headers
    assert "default-src 'self'" in sent["content-security-policy"]
    assert "frame-ancestors 'none'" in sent["content-security-policy"]
    assert (sent["x-frame-options"], sent["x-content-type-options"]) == ("DENY", "nosniff")
    assert sent["referrer-policy"] == "strict-origin"


def test_a_response_with_its_own_policy_may_be_framed():
    sent = ask("/framed").headers
    assert sent["content-security-policy"] == "frame-ancestors *"
    assert "x-frame-options" not in sent


@pytest.mark.parametrize("query", ["", "a=1&a=2&b&&=c", "p=a+b%2B%C3%A9&x%20y=%zz%ff", "a==;b=2"])
def test_both_read_a_request_alike(query):
    sent = [("X-Trace", "1"), ("X-Trace", "2"), ("X_Trace", "3"), ("Cookie", "a=1"), ("Cookie", "b=2")]
    ours, stock = ask_both(f"/echo?{query}", "POST", headers=sent, data={"name": "Zoë"})
    assert ours.json() == stock.json()
    assert (ours.json()["one header"], ours.json()["form"]) == ("1,2", {"name": ["Zoë"]})


@pytest.mark.parametrize(
    ("host", "status"),
    [("LOCALHOST.:81", 200), ("[::1]:8000", 200), ("other.test", 400), ("localhost@other.test", 400), ("a" * 400, 400)],
)
def test_both_check_the_host(host, status):
    ours, stock = ask_both("/plain", headers={"Host": host})
    assert ours.status_code == stock.status_code == status
    assert headers(ours) == headers(stock)


def test_a_refused_host_is_told_the_setting():
    assert "LEADERBOARD_ALLOWED_HOSTS" in ask("/plain", headers={"Host": "other.test"}).json()["detail"]


def test_both_send_plain_http_to_the_public_url(settings):
    settings.SECURE_SSL_REDIRECT = True
    settings.PUBLIC_URL, settings.SECURE_SSL_HOST = "https://scores.test", "scores.test"
    ours, stock = ask_both("/plain?a=1")
    assert ours.headers["location"] == "https://scores.test/plain?a=1"
    assert stock.headers["location"] == "https://scores.test/manage/plain?a=1"


def test_a_probe_needs_neither_a_known_host_nor_https(settings):
    settings.SECURE_SSL_REDIRECT = True
    assert ask("/healthz", headers={"Host": "pod.test"}).status_code == 200


def test_a_missing_slash_is_added():
    assert ask("/folder?a=1").headers["location"] == "/folder/?a=1"


async def in_pieces(size):
    yield b"x" * (size - 1)
    yield b"x"


@pytest.mark.parametrize("body", [lambda size: b"x" * size, in_pieces], ids=["declared", "chunked"])
def test_the_body_limit_is_exact(body):
    assert len(ask("/echo", "POST", content=body(BODY_BYTES)).json()["body"]) == BODY_BYTES
    refused = ask("/echo", "POST", content=body(BODY_BYTES + 1))
    assert (refused.status_code, refused.headers["content-type"]) == (413, "application/problem+json")
    assert f"{BODY_BYTES:,}" in refused.json()["detail"]


def test_the_console_limits_uploads(monkeypatch):
    monkeypatch.setattr(console, "UPLOAD_BYTES", 10)
    assert ask("/manage/echo", "POST", content=in_pieces(11)).status_code == 413


async def never_finished():
    yield b"x"
    await asyncio.Event().wait()


def test_a_body_that_never_ends_is_given_up(monkeypatch):
    monkeypatch.setattr(lean, "BODY_SECONDS", 0.05)
    assert ask("/echo", "POST", content=never_finished()).status_code == 408


def test_a_stream_arrives_whole():
    assert ask("/counting?to=3").text == "0,1,2,"


def test_a_stream_stops_when_its_reader_leaves():
    scope = {"method": "GET", "path": "/counting", "query_string": b"to=100000", "headers": [(b"host", b"localhost")]}
    sent = []

    async def receive():
        while len(sent) < 3:
            await asyncio.sleep(0)
        return {"type": "http.disconnect"}

    async def send(message):
        sent.append(message)

    asyncio.run(lean.LeanHandler()(scope, receive, send))
    assert 3 <= len(sent) < 10
    assert "100000" in views.closed_streams


def test_a_full_console_sheds_and_recovers(monkeypatch):
    monkeypatch.setattr(console, "WAIT_SECONDS", 0.05)

    async def scenario():
        handler = console.ConsoleHandler()
        busy = asyncio.gather(*(client(handler).get("/manage/waiting") for _ in range(console.SLOTS)))
        while not handler.slots.locked():
            await asyncio.sleep(0.01)
        shed = await client(handler).get("/manage/plain")
        views.release.set()
        await busy
        return shed, await client(handler).get("/manage/plain")

    shed, later = asyncio.run(scenario())
    assert (shed.status_code, shed.headers["retry-after"], later.status_code) == (503, "1", 200)


def test_slow_uploads_hold_no_slot():
    async def scenario():
        browser = client(console.ConsoleHandler())
        uploads = asyncio.gather(*(browser.post("/manage/echo", content=never_finished()) for _ in range(20)))
        await asyncio.sleep(0.1)
        response = await browser.get("/manage/plain")
        uploads.cancel()
        await asyncio.gather(uploads, return_exceptions=True)
        return response

    assert asyncio.run(scenario()).status_code == 200
