"""What Django's security middleware does for each request, worked out once."""

from functools import lru_cache

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.http.request import split_domain_port, validate_host
from django.middleware.clickjacking import XFrameOptionsMiddleware
from django.middleware.csp import ContentSecurityPolicyMiddleware
from django.middleware.security import SecurityMiddleware

from leaderboard_site.serving.protocol import Headers, Refusal

LONGEST_HOST = 300


@lru_cache(maxsize=256)
def _is_allowed(host: str) -> bool:
    domain, _ = split_domain_port(host)
    return bool(domain) and validate_host(domain, settings.ALLOWED_HOSTS)


def check_host(host: str) -> None:
    if len(host) > LONGEST_HOST or not _is_allowed(host):
        raise Refusal(
            400,
            "This site does not answer to that host name. "
            "Its operator can set LEADERBOARD_PUBLIC_URL, or add the name to LEADERBOARD_ALLOWED_HOSTS.",
        )


class _Request(HttpRequest):
    def __init__(self, scheme: str) -> None:
        super().__init__()
        self._scheme = scheme

    def _get_scheme(self) -> str:
        return self._scheme


def security_headers(scheme: str) -> Headers:
    """Ask the stock middleware itself, so that the two handlers cannot come to differ."""
    request, response = _Request(scheme), HttpResponse()
    del response["Content-Type"]
    for middleware in (SecurityMiddleware, ContentSecurityPolicyMiddleware, XFrameOptionsMiddleware):
        middleware(lambda request: response).process_response(request, response)
    return [(name.lower().encode(), value.encode()) for name, value in response.items()]
