"""Uvicorn's reading of X-Forwarded-*, without parsing the same proxy's address for every request."""

from functools import lru_cache
from typing import Any

from uvicorn.middleware.proxy_headers import ProxyHeadersMiddleware, _TrustedHosts

LONGEST_ADDRESS = 64


class RememberedHosts(_TrustedHosts):
    _trusts = lru_cache(4096)(_TrustedHosts.__contains__)

    def __contains__(self, host: str | None) -> bool:
        return self._trusts(host) if host and len(host) <= LONGEST_ADDRESS else super().__contains__(host)


def behind_proxies(application: Any, trusted: list[str]) -> ProxyHeadersMiddleware:
    middleware = ProxyHeadersMiddleware(application)
    middleware.trusted_hosts = RememberedHosts(trusted)
    return middleware
