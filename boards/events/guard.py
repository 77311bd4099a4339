"""Keeps webhooks away from the operator's own network."""

import asyncio
import socket
from collections.abc import Iterable
from contextlib import suppress
from ipaddress import IPv4Address, IPv6Address, IPv6Network, ip_address

import httpcore
from django.conf import settings

from boards.rules.errors import Invalid

GLOBAL_UNICAST = IPv6Network("2000::/3")
# Addresses that stand for the IPv4 address in their last four bytes: mapped ones, and NAT64's.
WRAPPERS = IPv6Network("::ffff:0:0/96"), IPv6Network("64:ff9b::/96")


def is_public(address: IPv4Address | IPv6Address) -> bool:
    if isinstance(address, IPv4Address):
        return address.is_global and not address.is_multicast
    if any(address in wrapper for wrapper in WRAPPERS):
        return is_public(IPv4Address(address.packed[-4:]))
    return address.is_global and address in GLOBAL_UNICAST


def check(address: IPv4Address | IPv6Address) -> None:
    if not (settings.WEBHOOKS_ALLOW_PRIVATE or is_public(address)):
        raise Invalid(
            "url is private or loopback; the operator can allow that with LEADERBOARD_WEBHOOKS_ALLOW_PRIVATE=true"
        )


class Guarded(httpcore.AnyIOBackend):
    """Connects to the very address that it has checked, so a name cannot change its meaning in between."""

    async def connect_tcp(
        self,
        host: str,
        port: int,
        timeout: float | None = None,
        local_address: str | None = None,
        socket_options: Iterable[httpcore.SOCKET_OPTION] | None = None,
    ) -> httpcore.AsyncNetworkStream:
        found = await asyncio.get_running_loop().getaddrinfo(host, port, type=socket.SOCK_STREAM)
        *earlier, last = addresses = [str(entry[4][0]) for entry in found]
        for address in addresses:
            check(ip_address(address))
        for address in earlier:
            with suppress(httpcore.ConnectError, httpcore.ConnectTimeout):
                return await super().connect_tcp(address, port, timeout, local_address, socket_options)
        return await super().connect_tcp(last, port, timeout, local_address, socket_options)
