"""The addresses of a board's pages, and what their queries may hold."""

from typing import NamedTuple
from urllib.parse import urlencode

from django.http import HttpRequest

from boards.rules import text
from boards.rules.errors import Invalid


class Place(NamedTuple):
    """A view as the visitor asked for it, so that a link to "weekly" moves on with the week."""

    board: str
    period: str = ""
    segment: str = ""

    @property
    def path(self) -> str:
        return f"/b/{self.board}/"

    @property
    def query(self) -> str:
        return self.query_with()

    def query_with(self, **changes: object) -> str:
        fields = {"period": self.period, "segment": self.segment, **changes}
        encoded = urlencode({name: value for name, value in fields.items() if value}, safe=":")
        return encoded and f"?{encoded}"

    def url(self, page: str = "", **changes: object) -> str:
        return f"{self.path}{page}{self.query_with(**changes)}"


def number(request: HttpRequest, name: str, default: int, most: int) -> int:
    """A whole number from 1 up, as a person might type it: #1,250."""
    typed = request.GET.get(name, "").strip().removeprefix("#").replace(",", "")
    if not typed:
        return default
    if not (typed.isascii() and typed.isdigit() and len(typed) < 20 and 1 <= int(typed) <= most):
        raise Invalid(f"{name} must be a whole number from 1 to {most:,}")
    return int(typed)


def choice(request: HttpRequest, name: str, allowed: tuple[str, ...]) -> str:
    """The first is the default."""
    value = request.GET.get(name) or allowed[0]
    if value not in allowed:
        raise Invalid(f"{name} must be one of {', '.join(allowed)}")
    return value


def player(request: HttpRequest, name: str = "player") -> str:
    value = request.GET.get(name, "")
    return value and text.player_id(value, name)
