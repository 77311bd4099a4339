"""The address rule is tested as a pure function. Nothing is sent to any address but the tests' own endpoints."""

import socket
import ssl
import subprocess
from ipaddress import ip_address

import pytest

from boards.events import guard, sending, webhooks
from boards.rules.errors import Invalid
from tests.events.steps import deliver, log, subscribe

PRIVATE = """
    0.0.0.0 0.1.2.3 10.0.0.1 100.64.0.1 127.0.0.1 127.255.0.9 169.254.1.1 172.16.0.1 172.31.255.255 192.0.0.1 192.0.2.1
    192.168.1.1 198.18.0.1 224.0.0.1 240.0.0.1 255.255.255.255 :: ::1 ::10.0.0.1 ::ffff:127.0.0.1 ::ffff:10.0.0.1
    64:ff9b::10.0.0.1 64:ff9b:1::1 2001::1 2001:db8::1 2002:a00:1:: fc00::1 fd00::1 fe80::1 fe80::1%eth0 fec0::1 ff0e::1
"""
PUBLIC = "9.255.255.255 11.0.0.0 100.128.0.0 172.32.0.0 2600::1 ::ffff:11.0.0.0 64:ff9b::11.0.0.0"


def test_only_public_addresses_pass():
    passed = [address for address in [*PRIVATE.split(), *PUBLIC.split()] if guard.is_public(ip_address(address))]
    assert passed == PUBLIC.split()


def test_a_loopback_address_is_refused_when_the_webhook_is_made(game, endpoint, settings):
    settings.WEBHOOKS_ALLOW_PRIVATE = False
    with pytest.raises(Invalid, match="LEADERBOARD_WEBHOOKS_ALLOW_PRIVATE"):
        subscribe(game, endpoint)


@pytest.mark.parametrize("host", ["127.0.0.1", "localhost", "2130706433", "[::ffff:127.0.0.1]"])
def test_no_spelling_of_loopback_is_connected_to(game, endpoint, settings, host):
    endpoint.url = endpoint.url.replace("127.0.0.1", host)
    webhook = subscribe(game, endpoint)
    settings.WEBHOOKS_ALLOW_PRIVATE = False
    webhooks.send_test(webhook)
    deliver()
    [(state, outcome)] = log(webhook)
    assert (state, endpoint.connections) == ("failed", 0)
    assert outcome.startswith("Not sent: the address is private or loopback")


@pytest.fixture
def names(monkeypatch):
    """Every name means 127.0.0.1. Lists those that were looked up."""
    real, asked = socket.getaddrinfo, []

    def look_up(host, *args, **options):
        asked.append(host)
        return real("127.0.0.1", *args, **options)

    monkeypatch.setattr(socket, "getaddrinfo", look_up)
    return asked


@pytest.fixture
def tls(tmp_path, monkeypatch):
    """A server's context with a trusted certificate for localhost, and for no address."""
    key, certificate = tmp_path / "key.pem", tmp_path / "certificate.pem"
    command = "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=localhost -addext subjectAltName=DNS:localhost"
    subprocess.run([*command.split(), "-keyout", key, "-out", certificate], check=True, capture_output=True)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(certificate, key)
    monkeypatch.setenv("SSL_CERT_FILE", str(certificate))
    sending._tls.cache_clear()
    yield context
    sending._tls.cache_clear()


def test_a_name_is_looked_up_once_and_the_checked_address_is_the_one_connected_to(game, endpoint, names, monkeypatch):
    endpoint.url, checked = endpoint.url.replace("127.0.0.1", "localhost"), []
    webhook = subscribe(game, endpoint)
    monkeypatch.setattr(guard, "check", checked.append)
    webhooks.send_test(webhook)
    deliver()
    assert [name for name in names if name in ("localhost", b"localhost")] == ["localhost"]
    assert checked == [ip_address("127.0.0.1")]
    assert endpoint.received[0].headers["Host"] == f"localhost:{endpoint.server_port}"


def test_a_certificate_is_checked_against_the_name_and_not_the_address(game, new_endpoint, names, tls):
    endpoint = new_endpoint(tls)
    by_address = subscribe(game, endpoint)
    endpoint.url = endpoint.url.replace("127.0.0.1", "localhost")
    by_name = subscribe(game, endpoint)
    for webhook in (by_address, by_name):
        webhooks.send_test(webhook)
    deliver()
    assert log(by_name) == [("delivered", "200 OK")]
    assert "certificate verify failed" in log(by_address)[0][1]


@pytest.mark.parametrize("status", [301, 302, 307, 308])
def test_a_redirect_is_not_followed(game, new_endpoint, status):
    first, second = new_endpoint(), new_endpoint()
    first.status, first.headers = status, {"Location": second.url}
    webhook = subscribe(game, first)
    webhooks.send_test(webhook)
    deliver()
    [(state, outcome)] = log(webhook)
    assert (state, second.connections) == ("failed", 0)
    assert "redirects are not followed" in outcome
